#include "base/files.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

namespace farstep::internal {
namespace {

namespace fs = std::filesystem;

class FilesTest : public testing::Test {
 protected:
  FilesTest() {
    std::string pattern = testing::TempDir() + "farstep-XXXXXX";
    folder = mkdtemp(pattern.data());
    WriteFileAtomically(folder / "file", "old");
  }
  ~FilesTest() override { fs::remove_all(folder); }
  fs::path folder;
};

TEST_F(FilesTest, AFailedWriteLeavesTheOldFileAndNothingElse) {
  rlimit old{};
  getrlimit(RLIMIT_FSIZE, &old);
  const rlimit tiny{100, old.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  bool refused = false;
  try {
    WriteFileAtomically(folder / "file", std::string(1000, 'x'));
  } catch (const std::runtime_error&) {
    refused = true;
  }
  setrlimit(RLIMIT_FSIZE, &old);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(refused);
  EXPECT_EQ(ReadFile(folder / "file"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(FilesTest, KeepsLinksAndPermissions) {
  fs::permissions(folder / "file", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(folder / "file", folder / "link");
  WriteFileAtomically(folder / "link", "new");
  EXPECT_EQ(ReadFile(folder / "file"), "new");
  EXPECT_EQ(fs::status(folder / "file").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(FilesTest, NamesAFileThatCannotBeRead) {
  EXPECT_THAT([&] { ReadFile(folder / "absent"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("absent")));
  EXPECT_THROW(ReadFile(folder), std::runtime_error);
}

}  // namespace
}  // namespace farstep::internal

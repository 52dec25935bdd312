#include <fmt/core.h>
#include <zip.h>

#include <cstdint>
#include <cstring>
#include <map>

#include "base/files.h"
#include "io/fixtures.h"

namespace farstep {
namespace {

template <class Number>
std::string Npy(const char* type, const char* shape, const std::vector<Number>& values,
                bool fortran_order = false) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                  fortran_order ? "True" : "False", shape);
  std::string data(values.size() * sizeof(Number), '\0');
  std::memcpy(data.data(), values.data(), data.size());
  return fmt::format("\x93NUMPY\x01{0}{1}{0}{2}{3}", '\0', static_cast<char>(header.size()), header,
                     data);
}

class NumpyTest : public FolderTest {
 protected:
  std::string WriteNpz(const std::map<std::string, std::string>& arrays,
                       int method = ZIP_CM_DEFLATE) {
    zip_t* archive = zip_open(Path("log.npz").c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : arrays) {
      zip_source_t* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
      zip_set_file_compression(archive, zip_file_add(archive, (name + ".npy").c_str(), source, 0),
                               method, 0);
    }
    zip_close(archive);
    return Path("log.npz");
  }
  Numbers States(const std::string& bytes) {
    return Load({Write("x.npy", bytes)}, {.state = {"x"}}).episodes[0].states;
  }
};

TEST_F(NumpyTest, EveryNumberTypeAndOrderIsRead) {
  EXPECT_TRUE(
      Same(States(Npy<double>("<f8", "2, 3", {1, 4, 2, 5, 3, 6}, true)), {1, 2, 3, 4, 5, 6}));
  EXPECT_TRUE(Same(States(Npy<float>("<f4", "2L,", {1.5, -2})), {1.5, -2}));
  EXPECT_TRUE(
      Same(States(Npy<std::uint16_t>("<f2", "3,", {0x3e00, 0xc000, 1})), {1.5, -2, 0x1p-24}));
  EXPECT_TRUE(Same(States(Npy<std::uint16_t>(">i2", "2,", {0x0100, 0xfeff})), {1, -2}));
  EXPECT_TRUE(Same(States(Npy<std::int64_t>("<i8", "2,", {-3, 1LL << 40})), {-3, 0x1p40}));
  EXPECT_TRUE(Same(States(Npy<std::uint8_t>("|u1", "2,", {255, 0})), {255, 0}));
}

TEST_F(NumpyTest, UnfitArraysAreRefusedWithTheCause) {
  const auto refuses = [&](const std::string& bytes, const char* cause) {
    return Refuses([&] { return Load({Write("x.npy", bytes)}, {.state = {"x"}}); }, {cause});
  };
  EXPECT_TRUE(refuses(Npy<double>("|O", "2,", {}), "objects"));
  EXPECT_TRUE(refuses(Npy<double>("<f8", "4294967296, 4294967296", {}), "fewer numbers"));
  EXPECT_TRUE(refuses(Npy<double>("<f8", "1,", {1, 2}), "one array to a file"));
  EXPECT_TRUE(refuses(Npy<double>("<f8", "1, 1, 1, 1", {1}), "too many axes"));
}

TEST_F(NumpyTest, FilesWithOneNumberAreOneLog) {
  for (const int run : {10, 2}) {
    Write(fmt::format("x_{}.npy", run), Npy<int>("<i4", "3, 2", {run, 2, 3, 4, 5, 6}));
    Write(fmt::format("u_{}.npy", run), Npy<int>("<i4", "3,", {run, 8, 9}));
    Write(fmt::format("t_{}.npy", run), Npy<double>("<f8", "3,", {0, 0.5, 1}));
  }
  const Dataset data = Load({Path("")}, {});
  ASSERT_EQ(RowCounts(data), (Sizes{3, 3}));
  EXPECT_TRUE(Same(data.episodes[1].states, {10, 2, 3, 4, 5, 6}));
  EXPECT_TRUE(Same(data.episodes[1].actions, {10, 8, 9}));
  EXPECT_EQ(data.schema.step, 0.5);
}

TEST_F(NumpyTest, AnArchiveNeedsNoFlags) {
  const Dataset data = Load({WriteNpz({{"obs", Npy<float>("<f4", "3, 2", {1, 2, 3, 4, 5, 6})},
                                       {"actions", Npy<float>("<f4", "3, 1", {7, 8, 9})},
                                       {"rewards", Npy<double>("<f8", "3,", {-1, -2, -3})},
                                       {"episode_starts", Npy<char>("|b1", "3,", {1, 0, 1})},
                                       {"episode_returns", Npy<double>("<f8", "2,", {-3, -3})},
                                       {"infos", Npy<char>("|O", "3,", {})}})},
                            {});
  ASSERT_EQ(RowCounts(data), (Sizes{2, 1}));
  EXPECT_TRUE(Same(data.episodes[0].states, {1, 2, 3, 4}));
  EXPECT_TRUE(Same(data.episodes[0].outputs, {-1, -2}));
  ExpectCutsAreCaught("log.npz", {});
}

TEST_F(NumpyTest, AFirstAxisOfEpisodesIsUnstacked) {
  const Dataset data = Load(
      {WriteNpz({{"x", Npy<int>("<i4", "2, 3, 2", {1, 7, 3, 9, 5, 11, 2, 8, 4, 10, 6, 12}, true)},
                 {"u", Npy<int>("<i4", "2, 2", {1, 2, 3, 4})}})},
      {});
  ASSERT_EQ(EpisodeNames(data), (Names{"0", "1"}));
  EXPECT_TRUE(Same(data.episodes[1].states, {7, 8, 9, 10, 11, 12}));
  EXPECT_TRUE(Same(data.episodes[1].actions, {3, 4, kNan}));
}

TEST_F(NumpyTest, UnreadableEpisodeLabelsAreNotPassedOver) {
  const std::string path = WriteNpz(
      {{"x", Npy<int>("<i4", "2,", {1, 2})}, {"episode", Npy<int>("<U1", "2,", {'a', 'b'})}});
  EXPECT_TRUE(
      Refuses([&] { return Load({path}, {}); }, {"\"episode\" holds text", "--episode none"}));
  EXPECT_TRUE(HasNote(Load({path}, {.episode = "none"}), {"passed over: episode"}));
}

TEST_F(NumpyTest, DamageIsCaught) {
  const std::string array = Npy<char>("|i1", "4,", {'d', 'a', 't', 'a'});
  std::string bytes = internal::ReadFile(WriteNpz({{"x", array}}, ZIP_CM_STORE));
  bytes[bytes.find("data")] = 'D';
  EXPECT_TRUE(
      Refuses([&] { return Load({Write("log.npz", bytes)}, {}); }, {"log.npz", "checksum"}));
  Write("x.npy", array);
  ExpectCutsAreCaught("x.npy", {});
}

}  // namespace
}  // namespace farstep

#include "io/fixtures.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "base/files.h"

namespace farstep {
namespace {

bool HasAll(const std::string& text, Phrases phrases) {
  return std::ranges::all_of(
      phrases, [&](const char* phrase) { return text.find(phrase) != std::string::npos; });
}

}  // namespace

LoadOptions XU() { return {.state = {"x"}, .action = {"u"}}; }

Sizes RowCounts(const Dataset& data) {
  Sizes counts;
  std::ranges::transform(data.episodes, std::back_inserter(counts), &Episode::rows);
  return counts;
}

Names EpisodeNames(const Dataset& data) {
  Names names;
  std::ranges::transform(data.episodes, std::back_inserter(names), &Episode::name);
  return names;
}

testing::AssertionResult Same(const Numbers& actual, const Numbers& expected) {
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return testing::AssertionResult(std::ranges::equal(actual, expected, same))
         << testing::PrintToString(actual);
}

testing::AssertionResult HasNote(const Dataset& data, Phrases phrases) {
  const auto fits = [&](const std::string& note) { return HasAll(note, phrases); };
  return testing::AssertionResult(std::ranges::any_of(data.notes, fits))
         << testing::PrintToString(data.notes);
}

testing::AssertionResult Refuses(const std::function<Dataset()>& load, Phrases phrases) {
  try {
    const Dataset data = load();
    return testing::AssertionFailure() << "loaded rows " << testing::PrintToString(RowCounts(data));
  } catch (const std::exception& error) {
    return testing::AssertionResult(HasAll(error.what(), phrases)) << error.what();
  }
}

void FolderTest::SetUp() {
  folder_ = testing::TempDir() + "farstep-io-XXXXXX";
  ASSERT_NE(mkdtemp(folder_.data()), nullptr);
}

void FolderTest::TearDown() { std::filesystem::remove_all(folder_); }

std::string FolderTest::Write(const std::string& name, const std::string& bytes) {
  const std::filesystem::path path = Path(name);
  std::filesystem::create_directories(path.parent_path());
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

Dataset FolderTest::LoadText(const std::string& text, const LoadOptions& options) {
  return Load({Write("log.csv", text)}, options);
}

testing::AssertionResult FolderTest::RefusesText(const std::string& text, Phrases phrases,
                                                 const LoadOptions& options) {
  return Refuses([&] { return LoadText(text, options); }, phrases);
}

void FolderTest::ExpectCutsAreCaught(const std::string& name, const LoadOptions& options,
                                     std::size_t stride) {
  const Episode whole = Load({Path(name)}, options).episodes[0];
  const std::string bytes = internal::ReadFile(Path(name));
  for (std::size_t length = 0; length < bytes.size(); length += stride) {
    try {
      const Episode cut = Load({Write(name, bytes.substr(0, length))}, options).episodes[0];
      ASSERT_TRUE(Same(cut.states, whole.states) && Same(cut.actions, whole.actions))
          << name << " cut to " << length;
    } catch (const std::runtime_error& error) {
      ASSERT_TRUE(HasAll(error.what(), {Path("").c_str()})) << error.what();
    }
  }
}

}  // namespace farstep

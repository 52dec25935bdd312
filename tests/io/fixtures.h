// Files for the loader's tests to read, and checks that several of them share.
#ifndef FARSTEP_TESTS_IO_FIXTURES_H_
#define FARSTEP_TESTS_IO_FIXTURES_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <limits>
#include <string>
#include <vector>

#include "farstep/load.h"

namespace farstep {

using Names = std::vector<std::string>;
using Numbers = std::vector<double>;
using Sizes = std::vector<std::size_t>;
using Ending = Episode::Ending;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The state x and the action u.
LoadOptions XU();
Sizes RowCounts(const Dataset& data);
Names EpisodeNames(const Dataset& data);
// Equal, with NaN equal to NaN.
testing::AssertionResult Same(const Numbers& actual, const Numbers& expected);

using Phrases = std::initializer_list<const char*>;
testing::AssertionResult HasNote(const Dataset& data, Phrases phrases);
testing::AssertionResult Refuses(const std::function<Dataset()>& load, Phrases phrases);

// Each test works in an empty folder of its own.
class FolderTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] std::string Path(const std::string& name) const { return folder_ + "/" + name; }
  // Returns the path.
  std::string Write(const std::string& name, const std::string& bytes);
  Dataset LoadText(const std::string& text, const LoadOptions& options = XU());
  testing::AssertionResult RefusesText(const std::string& text, Phrases phrases,
                                       const LoadOptions& options = XU());
  // Every shorter copy of the file is refused, or gives the same states.
  void ExpectCutsAreCaught(const std::string& name, const LoadOptions& options,
                           std::size_t stride = 1);

 private:
  std::string folder_;
};

}  // namespace farstep

#endif  // FARSTEP_TESTS_IO_FIXTURES_H_

#include <fmt/core.h>

#include <cmath>

#include "base/random.h"
#include "io/fixtures.h"
#include "io/invariants.h"

namespace farstep {
namespace {

using internal::Random;
using PropertyTest = FolderTest;

template <class Item>
Item OneOf(Random& random, std::initializer_list<Item> items) {
  return items.begin()[random.Below(items.size())];
}

struct Saving {
  std::string text;
  Numbers states;
};

Saving RandomSaving(Random& random) {
  const std::string separator = OneOf(random, {",", ", ", ";", "\t", "|", "  "});
  const std::string line_end = OneOf(random, {"\n", "\r\n", "\r"});
  const std::string quote = OneOf(random, {"", "\""});
  const bool decimal_comma = (separator[0] != ',' || !quote.empty()) && random.Below(2) == 0;
  const std::string tail = OneOf<std::string>(random, {"", separator}) + line_end;
  const auto line = [&](const Names& cells) {
    std::string text;
    for (const std::string& cell : cells)
      text += fmt::format("{0}{1}{2}{1}", text.empty() ? "" : separator, quote, cell);
    return text + tail;
  };
  const auto cell = [&](double value) {
    std::string text = fmt::format("{}", value);
    if (decimal_comma) std::ranges::replace(text, '.', ',');
    return text;
  };
  Saving saving{.text = OneOf<std::string>(
                    random, {"", "\xEF\xBB\xBF", "# log" + line_end, "Title" + line_end})};
  saving.text += line({"t", "x", "mode", "u"});
  const std::size_t rows = 2 + random.Below(30);
  for (std::size_t row = 0; row < rows; ++row) {
    saving.states.push_back(random.Normal() * std::pow(10, random.Uniform(-12, 12)));
    saving.text += line({cell(0.25 * static_cast<double>(row)), cell(saving.states.back()),
                         OneOf(random, {"on", "off", "3"}), cell(random.Normal())});
  }
  return saving;
}

TEST_F(PropertyTest, AnySavingGivesBackTheSameBits) {
  for (int seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const Saving saving = RandomSaving(random);
    SCOPED_TRACE(saving.text);
    const Dataset data = LoadText(saving.text);
    ASSERT_TRUE(Same(data.episodes[0].states, saving.states));
    ASSERT_EQ(data.schema.step, 0.25);
  }
}

TEST_F(PropertyTest, DecimalsOfAnyLengthAreRoundedCorrectly) {
  Random random(0);
  std::string text = "x,u\n";
  Numbers expected;
  for (int row = 0; row < 20'000; ++row) {
    const std::string cell =
        fmt::format("{:.{}f}", random.Normal() * std::pow(10, random.Below(18)), random.Below(22));
    text += cell + ",0\n";
    expected.push_back(std::stod(cell));
  }
  EXPECT_TRUE(LoadText(text).episodes[0].states == expected);
}

TEST_F(PropertyTest, DamagedTextIsSoundOrRefusedByName) {
  for (int seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    std::string text = RandomSaving(random).text;
    for (int edit = 0; edit < 3; ++edit) {
      text.replace(random.Below(text.size()), random.Below(3),
                   OneOf(random, {"", "\"", ",", "\n", "#", "e9", "-", "nan", " "}));
    }
    SCOPED_TRACE(text);
    try {
      ASSERT_TRUE(IsSound(LoadText(text)));
    } catch (const std::runtime_error& error) {
      ASSERT_NE(std::string(error.what()).find("log.csv"), std::string::npos) << error.what();
    }
  }
}

// A log whose state is its own time, with jitter, lost rows and blank cells.
Dataset LoadFaultyLog(Random& random, std::optional<double> step) {
  Numbers time;
  Numbers state;
  for (int row = 0; row < 300; ++row) {
    if (random.Below(40) == 0) row += 1 + static_cast<int>(random.Below(9));
    time.push_back(0.01 * (row + random.Uniform(-0.1, 0.1)));
    state.push_back(random.Below(50) == 0 ? kNan : time.back());
  }
  return LoadColumns(
      {{.columns = {{.name = "t", .numbers = time}, {.name = "x", .numbers = state}}}},
      {.state = {"x"}, .step = step});
}

TEST_F(PropertyTest, NoStepCrossesALostRow) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const Dataset data = LoadFaultyLog(random, {});
    ASSERT_TRUE(IsSound(data)) << seed;
    for (const Episode& episode : data.episodes) {
      for (std::size_t row = 1; row < episode.rows; ++row) {
        ASSERT_NEAR(episode.states[row] - episode.states[row - 1], 0.01, 0.0021) << seed;
      }
    }
  }
}

TEST_F(PropertyTest, ResamplingUsesNeitherTheFutureNorTheDistantPast) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const double step = random.Uniform(0.015, 0.1);
    const Dataset data = LoadFaultyLog(random, step);
    for (const Episode& episode : data.episodes) {
      // A sample is held for up to 2.5 intervals. Only the first episode must start on one.
      const double least_age = &episode == data.episodes.data() ? -1e-6 : -0.026;
      for (std::size_t row = 1; row < episode.rows; ++row) {
        const double age =
            episode.states[0] + (step * static_cast<double>(row)) - episode.states[row];
        ASSERT_TRUE(age > least_age && age < 0.026) << "seed " << seed << ", age " << age;
      }
    }
  }
}

}  // namespace
}  // namespace farstep

#include "kernels/decimals.h"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <regex>
#include <string>
#include <vector>

#include "base/random.h"
#include "support/targets.h"

namespace farstep::internal {
namespace {

using DecimalsTest = OnEachTarget;
FARSTEP_ON_EACH_TARGET(DecimalsTest);

// Mostly a decimal of up to 18 digits, and sometimes one with a wrong character.
std::string AnyField(Random& random) {
  std::string field;
  for (std::size_t left = random.Below(19); left > 0; --left)
    field += static_cast<char>('0' + random.Below(10));
  if (random.Below(4) > 0) field.insert(random.Below(field.size() + 1), ".");
  if (random.Below(2) > 0) field.insert(0, "-");
  const std::string wrong = "-+.e /:\xb5";
  if (random.Below(5) == 0)
    field.insert(random.Below(field.size() + 1), 1, wrong[random.Below(wrong.size())]);
  return field;
}

TEST_P(DecimalsTest, ReadsWhatStrtodReadsOrNothing) {
  const std::regex plain(R"(-?(?=.{1,16}$)\d+\.?\d*)");
  Random random(0);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::string> fields(1 + random.Below(90));
    std::string line;
    for (std::string& field : fields) line += (field = AnyField(random)) + ";";
    const std::size_t size = line.size() - 1;
    line.resize(size + kLineSlack, ";\"7."[trial % 4]);
    std::vector<std::uint32_t> starts(fields.size() + 1 + kLineSlack);
    for (const std::size_t count : {fields.size() - 1, fields.size() + 1, fields.size()})
      ASSERT_EQ(FindFields({line.data(), size}, ';', count, starts.data()), count == fields.size());
    std::vector<std::uint32_t> wanted(fields.size());
    std::iota(wanted.rbegin(), wanted.rend(), 0);
    std::vector<double> values(fields.size() + kLineSlack);
    ReadDecimals({line.data(), size}, starts.data(), wanted, values.data());
    for (std::size_t k = 0; k < fields.size(); ++k) {
      const std::string& field = fields[wanted[k]];
      const bool read = GetParam() != HWY_SCALAR && std::regex_match(field, plain);
      // As text, so that the sign of zero counts.
      EXPECT_EQ(std::isnan(values[k]) ? "none" : fmt::format("{}", values[k]),
                read ? fmt::format("{}", std::strtod(field.c_str(), nullptr)) : "none")
          << field;
    }
  }
}

TEST_P(DecimalsTest, LeavesALineWithAQuote) {
  const std::string line = std::string(70, '1') + ",\"2\"" + std::string(kLineSlack, ' ');
  std::vector<std::uint32_t> starts(2 + kLineSlack);
  EXPECT_TRUE(FindFields({line.data(), 71}, ',', 2, starts.data()));
  EXPECT_FALSE(FindFields({line.data(), 74}, ',', 2, starts.data()));
}

}  // namespace
}  // namespace farstep::internal

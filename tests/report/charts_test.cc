#include "report/charts.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>

namespace farstep::internal {
namespace {

using ::testing::HasSubstr;

ChartPage PageWith(const Series& series) {
  ChartPage page;
  page.sections.emplace_back().charts.emplace_back().series = {series};
  return page;
}

TEST(ChartPageTest, KeepsTextAsTextAndLeavesGaps) {
  const std::string html =
      ChartPageHtml(PageWith({.name = "</script>{{data}}",
                              .x = {1, 2},
                              .y = {std::numeric_limits<double>::infinity(), 3}}));
  EXPECT_THAT(html, HasSubstr(R"("name":"\u003c/script>{{data}}")"));
  EXPECT_THAT(html, HasSubstr(R"("x":[1.0,2.0],"y":[null,3.0])"));
}

TEST(ChartPageTest, RefusesPartsOfUnequalLength) {
  EXPECT_THROW(ChartPageHtml(PageWith({.x = {1}, .y = {1, 2}})), std::logic_error);
}

}  // namespace
}  // namespace farstep::internal

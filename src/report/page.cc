#include "report/page.h"

#include <map>

#include "report/assets.h"

namespace farstep::internal {
namespace {

// Without a "<", nothing in the data can end its script element.
std::string ScriptSafe(std::string_view json) {
  std::string safe;
  for (const char letter : json) {
    safe += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return safe;
}

// Replaces each {{name}} in one pass, so that what is put in is never searched.
std::string Fill(std::string_view page, const std::map<std::string_view, std::string_view>& parts) {
  std::string filled;
  for (auto open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const std::size_t close = page.find("}}", open);
    filled += page.substr(0, open);
    filled += parts.at(page.substr(open + 2, close - open - 2));
    page.remove_prefix(close + 2);
  }
  return filled += page;
}

}  // namespace

std::string PageHtml(std::string_view body, std::string_view script, const Json& data) {
  const std::string json = ScriptSafe(Dump(data));
  return Fill(kFarstepPageHtml, {{"style", kFarstepReportCss},
                                 {"body", body},
                                 {"data", json},
                                 {"plotly", kFarstepPlotlyJs},
                                 {"shared", kFarstepPageJs},
                                 {"script", script}});
}

}  // namespace farstep::internal

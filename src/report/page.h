// The frame of every HTML page.
#ifndef FARSTEP_REPORT_PAGE_H_
#define FARSTEP_REPORT_PAGE_H_

#include <string>
#include <string_view>

#include "report/json.h"

namespace farstep::internal {

// One file that needs no network. `script` fills `body` from `data`, with the help of page.js.
// Users' text may be in `data` only.
std::string PageHtml(std::string_view body, std::string_view script, const Json& data);

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_PAGE_H_

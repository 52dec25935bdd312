// The report's source files, embedded when the library is built.
#ifndef FARSTEP_REPORT_ASSETS_H_
#define FARSTEP_REPORT_ASSETS_H_

namespace farstep::internal {

extern "C" const char kFarstepPageHtml[];
extern "C" const char kFarstepPageJs[];
extern "C" const char kFarstepChartsHtml[];
extern "C" const char kFarstepChartsJs[];
extern "C" const char kFarstepReportHtml[];
extern "C" const char kFarstepReportCss[];
extern "C" const char kFarstepReportJs[];
extern "C" const char kFarstepPlotlyJs[];

}  // namespace farstep::internal

#endif  // FARSTEP_REPORT_ASSETS_H_

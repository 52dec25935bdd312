#include "report/assets.h"

#include "report/embed.h"

FARSTEP_EMBED(kFarstepPageHtml, FARSTEP_PAGE "/page.html");
FARSTEP_EMBED(kFarstepPageJs, FARSTEP_PAGE "/page.js");
FARSTEP_EMBED(kFarstepChartsHtml, FARSTEP_PAGE "/charts.html");
FARSTEP_EMBED(kFarstepChartsJs, FARSTEP_PAGE "/charts.js");
FARSTEP_EMBED(kFarstepReportHtml, FARSTEP_PAGE "/report.html");
FARSTEP_EMBED(kFarstepReportCss, FARSTEP_PAGE "/report.css");
FARSTEP_EMBED(kFarstepReportJs, FARSTEP_PAGE "/report.js");
FARSTEP_EMBED(kFarstepPlotlyJs, FARSTEP_PLOTLY);

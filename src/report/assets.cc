#include "report/assets.h"

// The assembler reads megabytes at once, where the compiler would take many seconds.
#define FARSTEP_EMBED(symbol, path)                                              \
  asm(".pushsection .rodata\n.global " #symbol "\n.hidden " #symbol "\n" #symbol \
      ":"                                                                        \
      "\n.incbin \"" path "\"\n.byte 0\n.popsection")

FARSTEP_EMBED(kFarstepReportHtml, FARSTEP_PAGE "/report.html");
FARSTEP_EMBED(kFarstepReportCss, FARSTEP_PAGE "/report.css");
FARSTEP_EMBED(kFarstepReportJs, FARSTEP_PAGE "/report.js");
FARSTEP_EMBED(kFarstepPlotlyJs, FARSTEP_PLOTLY);

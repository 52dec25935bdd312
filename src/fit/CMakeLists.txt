farstep_library(fit SOURCES fit.cc USES diagnose)

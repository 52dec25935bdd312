farstep_library(fit USES diagnose)

farstep_library(diagnose USES train)

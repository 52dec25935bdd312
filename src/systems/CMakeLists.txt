farstep_library(systems USES model)

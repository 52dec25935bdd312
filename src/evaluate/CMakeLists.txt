farstep_library(evaluate USES model)

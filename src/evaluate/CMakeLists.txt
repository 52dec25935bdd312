farstep_library(evaluate USES model systems)

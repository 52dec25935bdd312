farstep_library(data USES base kernels)

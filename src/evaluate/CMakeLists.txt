farstep_library(evaluate SOURCES calibration.cc errors.cc evaluate.cc scores.cc USES model)

farstep_library(data SOURCES checks.cc repeats.cc split.cc state_space.cc statistics.cc windows.cc
                USES base kernels)

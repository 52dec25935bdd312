farstep_library(nn SOURCES backward.cc forward.cc network.cc optimizer.cc soap.cc
                USES base kernels PRIVATE Eigen3::Eigen)

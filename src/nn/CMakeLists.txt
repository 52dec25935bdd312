farstep_library(nn USES base kernels PRIVATE Eigen3::Eigen)

farstep_library(linear USES kernels PRIVATE Eigen3::Eigen)

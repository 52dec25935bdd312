farstep_library(linear SOURCES dense.cc least_squares.cc USES kernels PRIVATE Eigen3::Eigen)

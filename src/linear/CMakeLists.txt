farstep_library(linear SOURCES least_squares.cc USES kernels PRIVATE Eigen3::Eigen)

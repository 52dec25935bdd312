farstep_test(kernels SOURCES kernels_test.cc USES base PRIVATE hwy::hwy)

farstep_test(kernels USES base PRIVATE hwy::hwy)

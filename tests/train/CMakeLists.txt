farstep_test(train USES fit PRIVATE Eigen3::Eigen hwy::hwy)

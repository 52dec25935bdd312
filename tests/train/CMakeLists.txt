farstep_test(train SOURCES gradient_test.cc reference_loss.cc PRIVATE Eigen3::Eigen hwy::hwy)

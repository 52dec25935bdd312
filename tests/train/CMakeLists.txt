farstep_test(train
             SOURCES allocation_test.cc gradient_test.cc loss_weights_test.cc named_test.cc
                     reference_loss.cc search_test.cc
             USES fit
             PRIVATE Eigen3::Eigen hwy::hwy)

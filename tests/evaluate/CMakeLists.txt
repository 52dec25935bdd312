farstep_test(evaluate SOURCES calibration_test.cc evaluate_test.cc USES train)

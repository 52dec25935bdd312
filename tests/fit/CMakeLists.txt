farstep_test(fit)

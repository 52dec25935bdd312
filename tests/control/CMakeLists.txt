farstep_test(control)

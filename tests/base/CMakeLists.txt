farstep_test(base)

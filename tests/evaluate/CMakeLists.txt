farstep_test(evaluate USES train)

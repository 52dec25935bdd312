farstep_test(rl)

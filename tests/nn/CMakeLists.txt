farstep_test(nn)

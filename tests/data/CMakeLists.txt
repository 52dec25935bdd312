farstep_test(data)

farstep_test(linear USES base)

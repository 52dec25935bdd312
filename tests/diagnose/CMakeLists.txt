farstep_test(diagnose USES fit io)

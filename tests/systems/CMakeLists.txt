farstep_test(systems USES train)

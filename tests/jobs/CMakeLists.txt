farstep_test(jobs SOURCES options_test.cc)

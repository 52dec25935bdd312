farstep_test(data SOURCES split_test.cc state_space_test.cc)

farstep_test(nn SOURCES network_test.cc)

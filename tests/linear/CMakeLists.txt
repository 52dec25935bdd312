farstep_test(linear SOURCES dense_test.cc least_squares_test.cc USES base)

farstep_test(linear SOURCES least_squares_test.cc USES base)

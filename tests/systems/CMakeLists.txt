farstep_test(systems SOURCES pendulum_test.cc)

farstep_test(systems SOURCES pendulum_test.cc system_test.cc USES train)

farstep_test(diagnose SOURCES audit_test.cc dynamics_test.cc rotations_test.cc USES fit io)

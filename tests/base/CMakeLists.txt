farstep_test(base SOURCES files_test.cc team_test.cc)

farstep_library(base SOURCES files.cc monitor.cc team.cc PRIVATE Threads::Threads)

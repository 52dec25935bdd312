farstep_library(base SOURCES files.cc team.cc PRIVATE Threads::Threads)

farstep_library(base PRIVATE Threads::Threads)

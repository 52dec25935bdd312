farstep_library(systems SOURCES pendulum.cc USES base)

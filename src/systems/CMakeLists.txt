farstep_library(systems SOURCES catalogue.cc model_episodes.cc pendulum.cc simulate.cc USES model)

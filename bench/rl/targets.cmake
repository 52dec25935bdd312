add_executable(sac_bench rl/sac.cc)
target_link_libraries(sac_bench PRIVATE farstep_rl fmt::fmt)

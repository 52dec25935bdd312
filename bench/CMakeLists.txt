add_executable(kernels_bench kernels.cc)
target_link_libraries(kernels_bench PRIVATE farstep_train fmt::fmt)

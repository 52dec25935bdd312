add_executable(kernels_bench kernels.cc)
target_link_libraries(kernels_bench PRIVATE farstep_train fmt::fmt)

add_executable(diagnosis_bench diagnosis/logging.cc diagnosis/plants.cc diagnosis/reference.cc
                               diagnosis/trials.cc)
target_include_directories(diagnosis_bench PRIVATE .)
target_link_libraries(diagnosis_bench PRIVATE farstep_diagnose farstep_io fmt::fmt)

include(rl/targets.cmake)

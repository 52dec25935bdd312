add_executable(farstep main.cc)
target_link_libraries(farstep PRIVATE farstep_jobs)
set_target_properties(farstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

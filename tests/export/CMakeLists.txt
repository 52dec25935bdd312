add_library(model_kinds STATIC kinds/kinds.cc)
target_include_directories(model_kinds PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(model_kinds PUBLIC -O1)
target_link_libraries(model_kinds PUBLIC farstep_fit GTest::gmock)

farstep_test(export PRIVATE model_kinds)

add_executable(write_kinds kinds/write_kinds.cc)
target_link_libraries(write_kinds PRIVATE model_kinds nlohmann_json::nlohmann_json)

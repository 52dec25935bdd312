# A build of its own, as the whole library is instrumented. docs/data.md gives the commands.
cmake_minimum_required(VERSION 3.22)
project(farstep_fuzz LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_BUILD_TYPE None)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                    -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined,fuzzer)
add_subdirectory(.. farstep EXCLUDE_FROM_ALL)

foreach(name columns csv npy)
  add_executable(${name}_fuzzer ${name}_fuzzer.cc)
  target_include_directories(${name}_fuzzer PRIVATE ../tests)
  target_link_libraries(${name}_fuzzer PRIVATE farstep_io)
endforeach()

add_executable(model_fuzzer model_fuzzer.cc)
find_package(ZLIB REQUIRED)
target_link_libraries(model_fuzzer PRIVATE farstep_model ZLIB::ZLIB)

add_executable(policy_fuzzer policy_fuzzer.cc)
target_link_libraries(policy_fuzzer PRIVATE farstep_rl)

# Without errno and traps, the compiler may vectorise plain loops. Results do not change.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno
                    -fno-trapping-math)

# One static library for a folder of src/.
function(farstep_library name)
  cmake_parse_arguments(ARG "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_library(farstep_${name} STATIC ${sources})
  set_target_properties(farstep_${name} PROPERTIES EXPORT_NAME internal_${name})
  target_include_directories(farstep_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  # Users of the installed package need none of the header-only libraries.
  list(TRANSFORM ARG_PRIVATE REPLACE "^(CLI11|Eigen3|nlohmann_json)::.+" "$<BUILD_INTERFACE:\\0>")
  list(TRANSFORM ARG_USES PREPEND farstep_)
  target_link_libraries(farstep_${name} PUBLIC ${ARG_USES} PRIVATE fmt::fmt ${ARG_PRIVATE})
endfunction()

# One test program for a folder of tests/.
function(farstep_test name)
  cmake_parse_arguments(ARG "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${name}_test PRIVATE -O1)
  list(TRANSFORM ARG_USES PREPEND farstep_)
  target_link_libraries(${name}_test PRIVATE farstep_${name} ${ARG_USES} ${ARG_PRIVATE} fmt::fmt
                                             GTest::gmock_main rapidcheck)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

cmake_minimum_required(VERSION 3.22)
project(farstep_examples LANGUAGES CXX)

if(NOT TARGET farstep::farstep)
  find_package(farstep 0.1 REQUIRED)
endif()

add_executable(walkthrough walkthrough.cc)
target_link_libraries(walkthrough PRIVATE farstep::farstep)

add_executable(run_model run_model.cc)
target_link_libraries(run_model PRIVATE farstep::predict)

add_executable(control_loop control_loop.cc)
target_link_libraries(control_loop PRIVATE farstep::control)

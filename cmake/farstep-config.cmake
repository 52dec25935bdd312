# find_package(farstep) gives farstep::farstep and farstep::predict. With COMPONENTS predict it
# gives the second alone, and looks for no file-format library.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

set(farstep_parts predict)
set(farstep_missing "")
farstep_find_core_libraries()
if(NOT farstep_FIND_COMPONENTS STREQUAL "predict")
  list(APPEND farstep_parts farstep)
  farstep_find_format_libraries()
endif()
if(farstep_missing)
  set(farstep_FOUND FALSE)
  farstep_describe_missing(farstep_NOT_FOUND_MESSAGE)
  return()
endif()
foreach(farstep_part ${farstep_parts})
  include(${CMAKE_CURRENT_LIST_DIR}/${farstep_part}-targets.cmake)
endforeach()

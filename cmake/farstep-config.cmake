# find_package(farstep) gives farstep::farstep, farstep::control and farstep::predict. With only the
# last two among its COMPONENTS, it gives those alone and looks for no file-format library.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

set(farstep_parts predict control)
set(farstep_missing "")
farstep_find_core_libraries()
if(NOT farstep_FIND_COMPONENTS MATCHES "^((predict|control);?)+$")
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

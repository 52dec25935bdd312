farstep_library(report USES control rl PRIVATE nlohmann_json::nlohmann_json)

set(FARSTEP_PLOTLY_JS "" CACHE FILEPATH "plotly.min.js; by default that of the Python package")
if(NOT FARSTEP_PLOTLY_JS)
  farstep_find_python_package(plotly plotly)
  set(FARSTEP_PLOTLY_JS ${plotly}/package_data/plotly.min.js)
endif()

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*)
set_source_files_properties(
  assets.cc
  PROPERTIES COMPILE_DEFINITIONS "FARSTEP_PAGE=\"${page}\";FARSTEP_PLOTLY=\"${FARSTEP_PLOTLY_JS}\""
             OBJECT_DEPENDS "${page_files};${FARSTEP_PLOTLY_JS}")

# Builds the files of studies/ into the library.
set(folder ${PROJECT_SOURCE_DIR}/studies)
file(GLOB_RECURSE studies CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.toml)
set(entries "")
foreach(study ${studies})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${study})
  file(READ ${folder}/${study} text)
  string(REGEX REPLACE "\\.toml$" "" name ${study})
  string(APPEND entries "{\"${name}\", R\"study(${text})study\"},\n")
endforeach()
file(CONFIGURE OUTPUT studies.inc CONTENT "@entries@" @ONLY)
set_source_files_properties(study/built_in.cc PROPERTIES INCLUDE_DIRECTORIES
                                                         ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB engine CONFIGURE_DEPENDS study/*.cc)
target_sources(farstep_jobs PRIVATE ${engine})

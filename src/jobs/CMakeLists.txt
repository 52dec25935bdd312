farstep_library(
  jobs
  USES export io report
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
set_source_files_properties(
  command_line.cc PROPERTIES COMPILE_DEFINITIONS "FARSTEP_VERSION=\"${PROJECT_VERSION}\"")
include(studies.cmake)

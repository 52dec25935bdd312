farstep_library(
  jobs
  SOURCES command_line.cc compare.cc config.cc console.cc demo_command.cc evaluate_command.cc
          fit_command.cc help.cc options.cc outputs.cc predict_command.cc spelling.cc
          export_command.cc inspect_command.cc linearize_command.cc simulate_command.cc
  USES export train io report systems
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
set_source_files_properties(
  command_line.cc PROPERTIES COMPILE_DEFINITIONS "FARSTEP_VERSION=\"${PROJECT_VERSION}\"")

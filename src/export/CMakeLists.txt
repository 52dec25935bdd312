farstep_library(
  export
  SOURCES c_files.cc c_function.cc derivative.cc export.cc interpreter.cc linearize.cc literals.cc
          lowered_member.cc lowered_model.cc lowered_space.cc onnx_text.cc program.cc
  USES model
  PRIVATE nlohmann_json::nlohmann_json)

farstep_library(export USES model PRIVATE nlohmann_json::nlohmann_json)

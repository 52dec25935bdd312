farstep_library(model USES data nn PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

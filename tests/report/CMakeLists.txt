farstep_test(report USES systems PRIVATE nlohmann_json::nlohmann_json)

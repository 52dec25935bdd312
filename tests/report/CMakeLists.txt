farstep_test(
  report
  SOURCES report_test.cc text_test.cc
  USES systems
  PRIVATE nlohmann_json::nlohmann_json)

farstep_test(model SOURCES model_file_test.cc predict_test.cc USES train PRIVATE ZLIB::ZLIB)

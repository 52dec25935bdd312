farstep_test(model USES train PRIVATE ZLIB::ZLIB)

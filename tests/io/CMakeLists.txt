find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(test_formats REQUIRED IMPORTED_TARGET libzip matio)

farstep_test(io PRIVATE hdf5::hdf5 PkgConfig::test_formats ZLIB::ZLIB)

add_executable(load_once ${PROJECT_SOURCE_DIR}/bench/loading/load_once.cc)
target_link_libraries(load_once PRIVATE farstep_io fmt::fmt)

# Listed here too, so that the linter finds their compile commands.
file(GLOB fuzzers ${PROJECT_SOURCE_DIR}/fuzz/*.cc)
add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzzers})
target_include_directories(fuzzers PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzzers PRIVATE farstep_io)

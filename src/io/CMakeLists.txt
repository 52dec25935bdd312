find_library(CSV_LIBRARY csv REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)

farstep_library(io
  SOURCES arrays.cc assemble.cc cells.cc clock.cc csv.cc csv_fields.cc csv_layout.cc episodes.cc
          hdf5_file.cc load.cc matlab_file.cc messages.cc names.cc npy.cc numpy_files.cc
          obvious.cc paths.cc plain_rows.cc read_log.cc resample.cc segments.cc selection.cc
          table.cc text_records.cc topics.cc
  USES base
  PRIVATE ${CSV_LIBRARY} hdf5::hdf5 PkgConfig::libzip PkgConfig::matio ZLIB::ZLIB)

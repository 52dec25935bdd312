farstep_library(io
  SOURCES arrays.cc assemble.cc cells.cc clock.cc csv.cc csv_fields.cc csv_layout.cc episodes.cc
          hdf5_file.cc load.cc matlab_file.cc messages.cc names.cc npy.cc numpy_files.cc
          obvious.cc paths.cc plain_rows.cc read_log.cc reader_files.cc resample.cc segments.cc
          selection.cc table.cc text_records.cc topics.cc
  USES base
  PRIVATE farstep::libcsv hdf5::hdf5 PkgConfig::farstep_libzip PkgConfig::farstep_matio ZLIB::ZLIB)

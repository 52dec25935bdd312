farstep_library(io
  USES base kernels
  PRIVATE farstep::libcsv hdf5::hdf5 PkgConfig::farstep_libzip PkgConfig::farstep_matio ZLIB::ZLIB)

# Finds the libraries, for farstep's own build and for a project that uses the installed package.
# Each macro adds the Debian packages of what it cannot find to the list farstep_missing.

macro(farstep_find debian_package name)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    list(APPEND farstep_missing ${debian_package})
  endif()
endmacro()

macro(farstep_find_module debian_package name)
  if(PkgConfig_FOUND)
    pkg_check_modules(farstep_${name} QUIET IMPORTED_TARGET ${name})
    if(NOT farstep_${name}_FOUND)
      list(APPEND farstep_missing ${debian_package})
    endif()
  endif()
endmacro()

# What farstep::predict links.
macro(farstep_find_core_libraries)
  farstep_find(libc6-dev Threads)
  farstep_find(libfmt-dev fmt)
  farstep_find(libhwy-dev hwy)
  farstep_find(zlib1g-dev ZLIB)
endmacro()

# What farstep::farstep links as well.
macro(farstep_find_format_libraries)
  enable_language(C) # For FindHDF5.
  farstep_find(libhdf5-dev HDF5 COMPONENTS C)
  farstep_find(libtomlplusplus-dev tomlplusplus)
  farstep_find(pkg-config PkgConfig)
  farstep_find_module(libmatio-dev matio)
  farstep_find_module(libzip-dev libzip)
  find_library(FARSTEP_CSV_LIBRARY csv)
  if(NOT FARSTEP_CSV_LIBRARY)
    list(APPEND farstep_missing libcsv-dev)
  elseif(NOT TARGET farstep::libcsv)
    add_library(farstep::libcsv UNKNOWN IMPORTED)
    set_target_properties(farstep::libcsv PROPERTIES IMPORTED_LOCATION ${FARSTEP_CSV_LIBRARY})
  endif()
endmacro()

function(farstep_describe_missing result)
  list(JOIN farstep_missing " " packages)
  set(${result} "farstep needs libraries that were not found. On Debian or Ubuntu, run:
    sudo apt-get install ${packages}" PARENT_SCOPE)
endfunction()

# The public targets, and what `cmake --install` gives.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/farstep)

# farstep::NAME links the last of the given folders of src/, and the package holds all of them.
function(farstep_public_target name)
  list(TRANSFORM ARGN PREPEND farstep_ OUTPUT_VARIABLE libraries)
  list(GET libraries -1 top)
  add_library(farstep_public_${name} INTERFACE)
  add_library(farstep::${name} ALIAS farstep_public_${name})
  set_target_properties(farstep_public_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(farstep_public_${name} INTERFACE ${top})
  target_compile_features(farstep_public_${name} INTERFACE cxx_std_20)
  target_include_directories(farstep_public_${name}
                             INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(NOT SKBUILD)
    install(TARGETS farstep_public_${name} ${libraries} EXPORT ${name}-targets
            ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/farstep)
    install(EXPORT ${name}-targets NAMESPACE farstep:: DESTINATION ${package_folder})
  endif()
endfunction()

set(predict_folders base kernels nn data model export)
set(control_folders linear systems evaluate train diagnose fit control)
set(other_folders ${folders})
list(REMOVE_ITEM other_folders ${predict_folders} ${control_folders})
farstep_public_target(predict ${predict_folders})
farstep_public_target(control ${control_folders})
farstep_public_target(farstep ${other_folders})

if(NOT SKBUILD)
  write_basic_package_version_file(farstep-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(TARGETS farstep)
  install(DIRECTORY include/farstep TYPE INCLUDE)
  install(FILES cmake/dependencies.cmake cmake/farstep-config.cmake
                ${PROJECT_BINARY_DIR}/farstep-config-version.cmake DESTINATION ${package_folder})
endif()

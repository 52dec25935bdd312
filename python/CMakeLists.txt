find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
farstep_find_python_package(nanobind nanobind)
find_package(nanobind CONFIG REQUIRED PATHS ${nanobind}/cmake NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(_core PRIVATE farstep_jobs)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

# In a checkout, the module is built beside its Python source, where .venv finds it.
if(SKBUILD)
  set(package ${CMAKE_CURRENT_BINARY_DIR})
else()
  set(package ${CMAKE_CURRENT_SOURCE_DIR}/farstep)
endif()
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
nanobind_add_stub(
  farstep_stubs
  MODULE _core
  OUTPUT ${package}/_core.pyi
  PYTHON_PATH ${package}
  DEPENDS _core)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION farstep)
  install(FILES ${package}/_core.pyi DESTINATION farstep)
endif()

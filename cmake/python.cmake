# The interpreter whose packages the build uses: the checkout's own, unless another is given.
if(NOT DEFINED Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python CACHE FILEPATH "")
endif()

# Sets `result` to the folder of an installed Python package, without importing it.
function(farstep_find_python_package package result)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
            "import importlib.util as u; print(*u.find_spec('${package}').submodule_search_locations)"
    OUTPUT_VARIABLE folder
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT folder)
    message(FATAL_ERROR "The build needs the Python package ${package}. Run ./dev setup, or "
                        "${Python_EXECUTABLE} -m pip install ${package}")
  endif()
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

option(GALVAN_BUILD_PYTHON "Leave an importable package in the build folder's python/" OFF)
if(NOT GALVAN_BUILD_PYTHON AND NOT galvan_is_wheel)
  return()
endif()

# The stable ABI needs the headers alone: the interpreter supplies the symbols when it loads us.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
if(Python_SOABI MATCHES "^cpython-[0-9]+t")
  message(FATAL_ERROR "Galvan needs a Python with the GIL: this free-threaded one lacks the stable "
                      "ABI that the package is built on")
endif()
set(package "${PROJECT_BINARY_DIR}/python/galvan")

# DLPack's makers publish its header for Python's builds in apache-tvm-ffi.
execute_process(COMMAND "${Python_EXECUTABLE}" -c
                "import importlib.util as u; print(*u.find_spec('tvm_ffi').submodule_search_locations)"
                OUTPUT_VARIABLE tvm_ffi OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_path(dlpack_folder dlpack/dlpack.h HINTS "${tvm_ffi}/include" NO_CACHE)
if(NOT dlpack_folder)
  message(FATAL_ERROR "The Python package needs dlpack/dlpack.h, 1.2 or later; install "
                      "apache-tvm-ffi with pip")
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
Python_add_library(galvan_python MODULE ${sources})
target_include_directories(galvan_python SYSTEM PRIVATE "${dlpack_folder}")
target_compile_definitions(galvan_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(galvan_python PRIVATE galvan_static)
target_link_options(galvan_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(galvan_python PROPERTIES OUTPUT_NAME _core SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY "${package}")

if(galvan_is_wheel)
  add_custom_target(galvan_wheel)
  add_dependencies(galvan_wheel galvan_python galvan_cli)
  install(TARGETS galvan_python LIBRARY DESTINATION galvan COMPONENT python)
  if(TARGET galvan_spirv)
    install(TARGETS galvan_spirv LIBRARY DESTINATION galvan COMPONENT python)
  endif()
  if(TARGET galvan_compiler)
    install(PROGRAMS "${galvan_compiler_program}" DESTINATION galvan COMPONENT python)
  endif()
  install(TARGETS galvan_cli RUNTIME DESTINATION galvan/bin COMPONENT python)
  return()
endif()

# Links, so that an edit needs no build.
file(MAKE_DIRECTORY "${package}/bin")
file(CREATE_LINK ../../../galvan "${package}/bin/galvan" SYMBOLIC)
file(CREATE_LINK ../../libgalvan-spirv.so "${package}/libgalvan-spirv.so" SYMBOLIC)
file(GLOB files CONFIGURE_DEPENDS galvan/*)
list(FILTER files EXCLUDE REGEX __pycache__)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()

# Builds compiler/ as a project of its own, in compiler/ of the build folder. It must be built by
# the toolchain that goes with LLVM's static libraries, whatever builds the library.
set(GALVAN_LLVM_DIR "" CACHE PATH "Where Clang, LLVM and lld 22 are, with their static libraries")
if(NOT GALVAN_LLVM_DIR)
  return()
endif()

set(tools "${GALVAN_LLVM_DIR}/bin/${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu")
include(ExternalProject)
ExternalProject_Add(galvan_compiler
  SOURCE_DIR "${PROJECT_SOURCE_DIR}/compiler"
  BINARY_DIR "${PROJECT_BINARY_DIR}/compiler"
  PREFIX "${PROJECT_BINARY_DIR}/compiler-steps"
  CMAKE_ARGS "-DCMAKE_C_COMPILER=${tools}-gcc" "-DCMAKE_CXX_COMPILER=${tools}-g++"
             "-DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}"
             "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
             "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
             "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=${PROJECT_BINARY_DIR}"
             "-DGALVAN_LLVM_DIR=${GALVAN_LLVM_DIR}" "-DGALVAN_WERROR=${GALVAN_WERROR}"
             "-DGALVAN_BUILD_TESTS=${GALVAN_BUILD_TESTS}"
  BUILD_ALWAYS ON
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND "")
add_dependencies(galvan_shared galvan_compiler)
add_dependencies(galvan_static galvan_compiler)

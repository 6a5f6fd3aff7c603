# Builds compiler/ as a project of its own, in compiler/ of the build folder. It must be built by
# the toolchain that goes with LLVM's static libraries, whatever builds the library.
include(CMakeDependentOption)
cmake_dependent_option(GALVAN_BUILD_COMPILER "Build galvan-compiler; without it cpu runs only bundles"
                       ON "CMAKE_SYSTEM_NAME STREQUAL Linux;NOT CMAKE_CROSSCOMPILING" OFF)
set(GALVAN_LLVM_DIR "$ENV{GALVAN_LLVM_DIR}" CACHE PATH
    "Where Clang, LLVM and lld 22 are, with their static libraries; empty fetches them")
if(NOT GALVAN_BUILD_COMPILER)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/fetch_llvm.cmake")
set(galvan_llvm "${GALVAN_LLVM_DIR}")
if(NOT galvan_llvm)
  galvan_fetch_llvm(galvan_llvm)
endif()
execute_process(COMMAND "${galvan_llvm}/bin/llvm-config" --version OUTPUT_VARIABLE version ERROR_QUIET)
foreach(file lib/libclangSema.a lib/liblldELF.a lib/libLLVMCore.a bin/ld.lld)
  if(NOT version MATCHES "^22\\." OR NOT EXISTS "${galvan_llvm}/${file}")
    message(FATAL_ERROR "${galvan_llvm} must hold LLVM 22, with bin/llvm-config and ${file}. With "
                        "GALVAN_LLVM_DIR empty, the build fetches its own.")
  endif()
endforeach()

# conda-forge's LLVM comes with its compiler. Flags meant for the library's do not suit that one.
set(tools "${galvan_llvm}/bin/${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu")
set(toolchain "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}")
if(EXISTS "${tools}-g++")
  set(toolchain "-DCMAKE_C_COMPILER=${tools}-gcc" "-DCMAKE_CXX_COMPILER=${tools}-g++"
                -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=)
endif()

include(ExternalProject)
ExternalProject_Add(galvan_compiler
  SOURCE_DIR "${PROJECT_SOURCE_DIR}/compiler"
  BINARY_DIR "${PROJECT_BINARY_DIR}/compiler"
  PREFIX "${PROJECT_BINARY_DIR}/compiler-steps"
  CMAKE_ARGS ${toolchain} --log-level=WARNING --no-warn-unused-cli -DCMAKE_BUILD_TYPE=
             "-DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}"
             "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
             "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
             "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=${PROJECT_BINARY_DIR}"
             "-DGALVAN_LLVM_DIR=${galvan_llvm}" "-DGALVAN_WERROR=${GALVAN_WERROR}"
             "-DGALVAN_BUILD_TESTS=${GALVAN_BUILD_TESTS}"
             "-DGALVAN_STRIP=$<CONFIG:Release,MinSizeRel>"
  BUILD_ALWAYS ON
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND "")
add_dependencies(galvan_shared galvan_compiler)
add_dependencies(galvan_static galvan_compiler)
set(galvan_compiler_program "${PROJECT_BINARY_DIR}/galvan-compiler")

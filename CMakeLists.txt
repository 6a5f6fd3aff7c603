cmake_minimum_required(VERSION 3.20)
project(galvan VERSION 0.1.0 DESCRIPTION "Metal compute kernels on any GPU or CPU" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" galvan_is_top_level)
option(GALVAN_BUILD_TESTS "Build the tests, which need cmocka" OFF)
option(GALVAN_BUILD_EXAMPLES "Build the examples" ${galvan_is_top_level})
option(GALVAN_INSTALL "Let `cmake --install` install Galvan" ${galvan_is_top_level})
option(GALVAN_WERROR "Treat warnings as errors" OFF)
set(GALVAN_SANITIZE "" CACHE STRING "Compiler sanitizers to build with, such as address,undefined")

if(galvan_is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

include(cmake/warnings.cmake)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(GALVAN_SANITIZE)
  add_compile_options(-fsanitize=${GALVAN_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GALVAN_SANITIZE})
endif()

# Adds each of the named folders that holds a CMakeLists.txt: a source package leaves some out.
function(galvan_add_folders)
  foreach(folder IN LISTS ARGN)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# A project that holds Galvan as a subdirectory can be building a wheel of its own.
if(SKBUILD AND galvan_is_top_level)
  set(galvan_is_wheel ON)
endif()
# `make wheel` sets this: its wheel must read SPIR-V on machines that lack the libraries.
if(GALVAN_BUNDLE_SPIRV)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()

add_subdirectory(src)
if(GALVAN_BUNDLE_SPIRV AND NOT TARGET galvan_spirv)
  message(FATAL_ERROR "The wheel needs the static libraries of SPIRV-Tools and SPIRV-Cross. "
                      "`pip install .` does without SPIR-V where they are absent.")
endif()
include(cmake/compiler.cmake)
galvan_add_folders(cli sdk python)
if(GALVAN_BUILD_EXAMPLES)
  galvan_add_folders(examples bench)
endif()
if(GALVAN_BUILD_TESTS)
  enable_testing()
  galvan_add_folders(tests)
endif()
if(GALVAN_INSTALL AND NOT galvan_is_wheel)
  include(cmake/install.cmake)
endif()

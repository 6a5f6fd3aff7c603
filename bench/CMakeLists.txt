# Each overhead program is built where its peer's headers are. `make bench` asks for them.
add_custom_target(bench)

function(galvan_overhead name)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.c overhead.c)
  target_link_libraries(${name} PRIVATE galvan_static ${ARGN})
  add_dependencies(bench ${name})
endfunction()

find_package(OpenCL QUIET)
find_package(OpenMP QUIET COMPONENTS C)
if(OpenCL_FOUND AND OpenMP_FOUND AND NOT APPLE)
  galvan_overhead(cpu_overhead OpenCL::OpenCL OpenMP::OpenMP_C)
  target_compile_options(cpu_overhead PRIVATE -O3 -march=native)
endif()

find_path(GALVAN_CUDA_HEADERS nvrtc.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
if(GALVAN_CUDA_HEADERS)
  galvan_overhead(cuda_overhead ${CMAKE_DL_LIBS})
  target_include_directories(cuda_overhead SYSTEM PRIVATE "${GALVAN_CUDA_HEADERS}")
endif()

if(TARGET galvan_metal)
  galvan_overhead(sdk_overhead galvan_metal)
  target_include_directories(sdk_overhead SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/sdk/include")
endif()

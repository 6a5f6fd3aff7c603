# libFuzzer targets, built only by clang with GALVAN_SANITIZE=address,undefined,fuzzer-no-link.
# tests/fuzz/run builds and runs them.
if(NOT GALVAN_SANITIZE MATCHES "fuzzer-no-link")
  return()
endif()

foreach(name preprocess module uri npy bundle metallib messages spirv)
  add_executable(fuzz_${name} ${name}.c)
  target_include_directories(fuzz_${name} PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/cli")
  target_link_libraries(fuzz_${name} PRIVATE galvan_static m)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
target_sources(fuzz_npy PRIVATE "${PROJECT_SOURCE_DIR}/cli/values/npy.c")

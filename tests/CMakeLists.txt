find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(galvan_test_support STATIC ${support_sources})
target_include_directories(galvan_test_support PUBLIC . "${PROJECT_SOURCE_DIR}"
                           "${PROJECT_SOURCE_DIR}/src"
                           "${CMOCKA_INCLUDE_DIR}")
target_link_libraries(galvan_test_support PUBLIC galvan_static "${CMOCKA_LIBRARY}" Threads::Threads m)

# Builds a cmocka program, which lands in the build folder's tests/.
function(galvan_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE galvan_test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

# Registers a test that runs in the repository's root, with a cache in the build folder. Exit status
# 77 means skipped. Tests labelled "full" run only in `make test-full`.
function(galvan_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT;LABELS")
  add_test(NAME ${name} COMMAND ${test_COMMAND} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  list(PREPEND test_ENVIRONMENT "GALVAN_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS "${test_LABELS}"
                       ENVIRONMENT "${test_ENVIRONMENT}")
endfunction()

find_package(Threads REQUIRED)
galvan_add_folders(unit conformance cuda metal_standin spirv fuzz)

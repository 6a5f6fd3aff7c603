galvan_test_program(metal_facts_test facts_test.c facts.c)
target_compile_definitions(metal_facts_test
                           PRIVATE "STANDIN_SOURCE_DIRECTORY=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
galvan_test(metal_facts_test COMMAND metal_facts_test)

# A Mac has the real thing.
if(APPLE)
  galvan_test(conformance_metal COMMAND conformance_suite metal)
  galvan_test(conformance_ops_metal COMMAND conformance_ops metal)
endif()
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|aarch64")
  return()
endif()

# Builds the stand-in, with a hidden copy of Galvan inside, and a folder for GALVAN_METAL_ROOT in
# which each of Apple's libraries is a link to it.
function(galvan_standin name)
  file(GLOB sources CONFIGURE_DEPENDS system/*.c)
  set(root "${PROJECT_BINARY_DIR}/tests/${name}_root")
  add_library(${name} MODULE ${sources} facts.c)
  target_include_directories(${name} PRIVATE .. "${PROJECT_SOURCE_DIR}/src")
  target_compile_definitions(${name} PRIVATE ${ARGN}
                             "STANDIN_SOURCE_DIRECTORY=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
  target_link_libraries(${name} PRIVATE galvan_static Threads::Threads)
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${name} PROPERTIES PREFIX "" OUTPUT_NAME standin
                        LIBRARY_OUTPUT_DIRECTORY "${root}")
  set(paths usr/lib/libobjc.A.dylib usr/lib/libSystem.B.dylib)
  foreach(framework Metal MetalPerformanceShaders Foundation CoreGraphics)
    list(APPEND paths System/Library/Frameworks/${framework}.framework/${framework})
  endforeach()
  foreach(path IN LISTS paths)
    get_filename_component(folder "${root}/${path}" DIRECTORY)
    file(MAKE_DIRECTORY "${folder}")
    file(CREATE_LINK "${root}/standin.so" "${root}/${path}" SYMBOLIC)
  endforeach()
endfunction()

galvan_standin(metal_standin)

# As iOS did, this one has only the system default device. It also has the file that holds the
# version of macOS unmasked.
galvan_standin(metal_standin_listless STANDIN_WITHOUT_DEVICE_LIST)
configure_file(fixtures/version.plist
  "${PROJECT_BINARY_DIR}/tests/metal_standin_listless_root/System/Library/CoreServices/.SystemVersionPlatform.plist"
  COPYONLY)

# Registers `program` as a test on one machine of the stand-in.
function(galvan_standin_test name program standin machine)
  cmake_parse_arguments(PARSE_ARGV 4 test "" "" "ARGUMENTS;ENVIRONMENT;LABELS")
  galvan_test(${name} COMMAND ${program} ${test_ARGUMENTS} LABELS ${test_LABELS}
              ENVIRONMENT "GALVAN_METAL_ROOT=${PROJECT_BINARY_DIR}/tests/${standin}_root"
                          GALVAN_STANDIN_MACHINE=${machine} ${test_ENVIRONMENT})
endfunction()

foreach(topic device library log queue native matmul strictness)
  galvan_test_program(metal_${topic}_test ${topic}_test.c harness.c)
  add_dependencies(metal_${topic}_test metal_standin)
endforeach()
add_dependencies(metal_device_test metal_standin_listless)

galvan_standin_test(metal_strictness_test metal_strictness_test metal_standin m1)
galvan_standin_test(metal_device_test.none metal_device_test metal_standin none)
galvan_standin_test(metal_log_test.radeon metal_log_test metal_standin radeon)
galvan_standin_test(metal_device_test.unlisted metal_device_test metal_standin unlisted)
galvan_standin_test(metal_device_test.old metal_device_test metal_standin old)
galvan_standin_test(metal_device_test.future metal_device_test metal_standin_listless future)
foreach(machine m1 m4 paravirtual intel)
  foreach(topic device library log queue native matmul)
    galvan_standin_test(metal_${topic}_test.${machine} metal_${topic}_test metal_standin ${machine})
  endforeach()
endforeach()

# The quick tests take the two machines that differ most; test_machines.py takes the other two.
foreach(machine m1 m4 paravirtual intel)
  set(labels)
  if(machine MATCHES "m1|paravirtual")
    set(labels full)
  endif()
  galvan_standin_test(conformance_metal.${machine} conformance_suite metal_standin ${machine}
                      ARGUMENTS metal LABELS ${labels})
  galvan_standin_test(conformance_ops_metal.${machine} conformance_ops metal_standin ${machine}
                      ARGUMENTS metal LABELS full)
endforeach()
galvan_standin_test(conformance_metal.intel_integrated conformance_suite metal_standin intel
                    ARGUMENTS metal://1 LABELS full)

# `conformance_suite [URI [PATTERN]]` runs the cases that every driver must pass; see suite.h.
add_library(conformance_fixture STATIC fixture.c heap.c mock.c)
target_link_libraries(conformance_fixture PUBLIC galvan_test_support)

file(GLOB cases CONFIGURE_DEPENDS *_cases.c)
galvan_test_program(conformance_suite main.c ${cases})
galvan_test_program(conformance_ops ops_main.c ops_aliasing.c ops_array.c ops_indexing.c
                    ops_matmul.c)
galvan_test_program(conformance_faults faults.c)
galvan_test_program(conformance_registry registry_test.c)
galvan_test_program(conformance_backend backend_test.c)
foreach(program suite ops faults registry backend)
  target_link_libraries(conformance_${program} PRIVATE conformance_fixture)
endforeach()

galvan_test(conformance_registry COMMAND conformance_registry)
galvan_test(conformance_backend COMMAND conformance_backend)
foreach(driver cpu cuda mock)
  galvan_test(conformance_${driver} COMMAND conformance_suite ${driver})
endforeach()
# Galvan passes over the reference BLAS unless told, but it serves to check the calls.
galvan_test(conformance_ops_cblas COMMAND conformance_ops cpu products_by_the_vendors*
            ENVIRONMENT GALVAN_CBLAS=libblas.so.3)
set_tests_properties(conformance_ops_cblas PROPERTIES SKIP_REGULAR_EXPRESSION "no vendor library")
foreach(driver cpu cuda)
  galvan_test(conformance_faults_${driver} COMMAND conformance_faults ${driver})
  galvan_test(conformance_ops_${driver} COMMAND conformance_ops ${driver})
  galvan_test(conformance_ops_full_${driver} COMMAND conformance_ops ${driver} --full LABELS full)
  galvan_test(conformance_full_${driver} COMMAND conformance_suite ${driver} --full LABELS full)
endforeach()

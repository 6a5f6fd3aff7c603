find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(galvan_cli ${sources})
target_link_libraries(galvan_cli PRIVATE galvan_static Threads::Threads m)
set_target_properties(galvan_cli PROPERTIES OUTPUT_NAME galvan
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(galvan_cli ${sources})
target_include_directories(galvan_cli PRIVATE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(galvan_cli PRIVATE galvan_static Threads::Threads m)
set_target_properties(galvan_cli PROPERTIES OUTPUT_NAME galvan
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Jansson reads JSON values. Linked statically, it leaves the program free to be copied anywhere.
if(NOT CMAKE_CROSSCOMPILING)
  find_path(JANSSON_INCLUDE_DIR jansson.h)
  find_library(JANSSON_LIBRARY NAMES libjansson.a jansson)
endif()
if(JANSSON_INCLUDE_DIR AND JANSSON_LIBRARY)
  target_compile_definitions(galvan_cli PRIVATE CLI_HAS_JANSSON)
  target_include_directories(galvan_cli SYSTEM PRIVATE "${JANSSON_INCLUDE_DIR}")
  target_link_libraries(galvan_cli PRIVATE "${JANSSON_LIBRARY}")
elseif(GALVAN_BUNDLE_SPIRV)
  message(FATAL_ERROR "The wheel needs the static library of Jansson")
else()
  message(NOTICE "Jansson is not installed, so the program of this build cannot read JSON values")
endif()
# It lies beside the compiler, so it needs no run path to find that.
set_target_properties(galvan_cli PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

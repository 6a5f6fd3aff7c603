find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/src/spirv/tools/[^/]*$")
include("${PROJECT_SOURCE_DIR}/cmake/embedded_files.cmake")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c")
galvan_embed_files("${generated}")

add_library(galvan_objects OBJECT ${sources} "${generated}")
target_include_directories(galvan_objects PRIVATE "${PROJECT_SOURCE_DIR}/include" .
                           "${PROJECT_SOURCE_DIR}")
# A debugger that steps through a kernel must pass over its gathers.
set_source_files_properties(drivers/cpu/gather.c PROPERTIES COMPILE_OPTIONS -g0)

# The plain name is the program's file, which Ninja would confuse with a target.
add_library(galvan_shared SHARED $<TARGET_OBJECTS:galvan_objects>)
add_library(galvan_static STATIC $<TARGET_OBJECTS:galvan_objects>)
add_library(galvan::galvan ALIAS galvan_shared)
add_library(galvan::galvan_static ALIAS galvan_static)
set_target_properties(galvan_shared PROPERTIES EXPORT_NAME galvan VERSION ${PROJECT_VERSION}
                      SOVERSION 0)
# Signal handlers and threads can outlive a dlclose.
target_link_options(galvan_shared PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
set(symbols "${CMAKE_CURRENT_SOURCE_DIR}/libgalvan.map")
target_link_options(galvan_shared PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--version-script=${symbols}>")
set_target_properties(galvan_shared PROPERTIES LINK_DEPENDS "${symbols}")
foreach(target galvan_shared galvan_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME galvan
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
                        ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
endforeach()

# This reaches the run path of what links the archive, which finds the compiler by it.
target_link_directories(galvan_static INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>)

add_subdirectory(spirv/tools)

# libgalvan-spirv holds SPIRV-Tools and SPIRV-Cross. Without it Galvan does everything but SPIR-V.
option(GALVAN_SPIRV "Build libgalvan-spirv if SPIRV-Tools and SPIRV-Cross are installed" ON)
if(NOT GALVAN_SPIRV OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_path(SPIRV_TOOLS_INCLUDE_DIR spirv-tools/libspirv.h)
find_path(SPIRV_CROSS_INCLUDE_DIR spirv_cross_c.h PATH_SUFFIXES spirv_cross)
set(needed "${SPIRV_TOOLS_INCLUDE_DIR}" "${SPIRV_CROSS_INCLUDE_DIR}")
set(libraries)
foreach(name SPIRV-Tools spirv-cross-c spirv-cross-msl spirv-cross-hlsl spirv-cross-cpp
             spirv-cross-reflect spirv-cross-glsl spirv-cross-core)
  find_library(LIBRARY_${name} ${name})
  list(APPEND libraries "${LIBRARY_${name}}")
endforeach()
if("${needed};${libraries}" MATCHES "-NOTFOUND")
  message(NOTICE "SPIRV-Tools or SPIRV-Cross is not installed, so this build cannot read SPIR-V")
  return()
endif()

add_library(galvan_spirv MODULE module.c)
target_include_directories(galvan_spirv PRIVATE "${PROJECT_SOURCE_DIR}/include" ../..)
target_include_directories(galvan_spirv SYSTEM PRIVATE ${needed})
# The name of the installed file serves a machine with no C++ compiler.
set(runtime "$<IF:$<BOOL:${GALVAN_PORTABLE}>,-l:libstdc++.a,-l:libstdc++.so.6>")
target_link_libraries(galvan_spirv PRIVATE ${libraries} $<IF:$<PLATFORM_ID:Darwin>,c++,${runtime}> m
                      $<TARGET_NAME_IF_EXISTS:galvan_newer_glibc> Threads::Threads)
target_link_options(galvan_spirv PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(galvan_spirv PROPERTIES OUTPUT_NAME galvan-spirv SUFFIX .so
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(galvan_shared galvan_spirv)
add_dependencies(galvan_static galvan_spirv)

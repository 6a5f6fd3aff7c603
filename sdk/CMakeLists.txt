# Builds the SDK in galvan-sdk/ of the build folder, laid out as it is installed.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
find_package(Threads REQUIRED)
find_program(GALVAN_SDK_PYTHON python3 REQUIRED)
set(root "${PROJECT_BINARY_DIR}/galvan-sdk")

# Headers -------------------------------------------------------------------------------------------

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" include/*.h)
foreach(header IN LISTS headers)
  configure_file(${header} "${root}/${header}" COPYONLY)
endforeach()

function(write_if_changed path content)
  file(CONFIGURE OUTPUT "${root}/${path}" CONTENT "${content}" @ONLY)
endfunction()

# Gives other names of Apple's to a header.
function(alias_header header)
  foreach(alias IN LISTS ARGN)
    write_if_changed(include/${alias}.h "#include <${header}.h>\n")
  endforeach()
endfunction()
alias_header(Availability AvailabilityMacros)
alias_header(mach/mach mach/mach_time mach/mach_init mach/vm_map mach/vm_page_size)
alias_header(CoreFoundation/CoreFoundation CoreGraphics/CoreGraphics CoreGraphics/CGGeometry
             CoreGraphics/CGColorSpace IOSurface/IOSurfaceRef QuartzCore/QuartzCore QuartzCore/CABase)
alias_header(Metal/Metal MetalKit/MetalKit)
foreach(name Argument ArgumentEncoder BlitCommandEncoder Buffer CaptureManager CommandBuffer
        CommandEncoder CommandQueue ComputeCommandEncoder ComputePass ComputePipeline Counters Device
        Event Fence FunctionConstantValues Heap IndirectCommandBuffer Library PixelFormat Resource
        Sampler Texture Types)
  alias_header(Metal/Metal Metal/MTL${name})
endforeach()
foreach(name Array AutoreleasePool Bundle Data Date Dictionary Error Exception FileManager Lock Object
        ProcessInfo Range Set String URL Value)
  alias_header(Foundation/Foundation Foundation/NS${name})
endforeach()
alias_header(simd/simd simd/types simd/vector_types simd/matrix_types)

set(tables objects foundation metal_types metal_descriptors metal)
list(TRANSFORM tables REPLACE ".+" "${root}/include/galvan_api/\\0.h" OUTPUT_VARIABLE table_headers)
list(TRANSFORM tables REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/api/\\0.api")
file(GLOB generator CONFIGURE_DEPENDS generator/*.py)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/api.c")
add_custom_command(
  OUTPUT "${generated}" "${CMAKE_CURRENT_BINARY_DIR}/api.h" ${table_headers}
  COMMAND "${GALVAN_SDK_PYTHON}" -B -m generator "${root}/include/galvan_api"
          "${CMAKE_CURRENT_BINARY_DIR}" ${tables}
  DEPENDS ${tables} ${generator}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  VERBATIM)

# Libraries -----------------------------------------------------------------------------------------

file(GLOB sources CONFIGURE_DEPENDS runtime/*.c dispatch/*.c foundation/*.c metal/*.c)
add_library(galvan_metal SHARED ${sources} "${generated}")
target_include_directories(galvan_metal PRIVATE . include "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(galvan_metal SYSTEM PRIVATE "${root}/include")
target_compile_definitions(galvan_metal PRIVATE GALVAN_SDK_BUILD)
target_compile_options(galvan_metal PRIVATE -fexceptions -fno-semantic-interposition)
set_source_files_properties("${generated}" PROPERTIES COMPILE_OPTIONS
                            "-Wno-unused-parameter;-Wno-unused-value")
target_link_libraries(galvan_metal PRIVATE galvan_static Threads::Threads ${CMAKE_DL_LIBS} m)
target_link_options(galvan_metal PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete
                    LINKER:-Bsymbolic-functions)
# Its run path is how it finds the compiler.
set_target_properties(galvan_metal PROPERTIES OUTPUT_NAME galvan-metal
                      LIBRARY_OUTPUT_DIRECTORY "${root}/lib" BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH "$ORIGIN/../..")

add_library(galvan_framework MODULE files/framework.c)
target_link_libraries(galvan_framework PRIVATE galvan_metal)
target_link_options(galvan_framework PRIVATE LINKER:--no-as-needed -s)
set_target_properties(galvan_framework PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
foreach(name Metal MetalKit MTLCompiler Foundation CoreFoundation CoreGraphics QuartzCore IOSurface
        objc System)
  add_custom_command(TARGET galvan_framework POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E copy
                     $<TARGET_FILE:galvan_framework> "${root}/lib/lib${name}.so")
endforeach()

# Commands, and files for builds --------------------------------------------------------------------

file(GLOB sources CONFIGURE_DEPENDS tools/*.c)
add_executable(galvan_sdk ${sources} runtime/support.c)
target_include_directories(galvan_sdk PRIVATE .)
target_link_libraries(galvan_sdk PRIVATE galvan_static)
set_target_properties(galvan_sdk PROPERTIES OUTPUT_NAME galvan-sdk-tool
                      RUNTIME_OUTPUT_DIRECTORY "${root}" BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH "$ORIGIN/..")
add_dependencies(galvan_sdk galvan_framework)
add_dependencies(galvan_cli galvan_sdk)

foreach(name galvan-cc galvan-c++ cc c++ gcc g++ clang clang++ xcrun metal metallib sw_vers)
  configure_file(files/command.sh "${root}/bin/${name}" @ONLY)
endforeach()
configure_file(files/toolchain.cmake "${root}" COPYONLY)
configure_file(files/pose.cmake "${root}" COPYONLY)
configure_file(files/sitecustomize.py "${root}/python/sitecustomize.py" COPYONLY)
set(pkgconfig_to_sdk ../..)
configure_file(files/galvan-metal.pc.in "${root}/lib/pkgconfig/galvan-metal.pc" @ONLY)

# What `metal -E` needs: the names of Metal's headers, and the macros that say what it is.
set(stdlib "${PROJECT_SOURCE_DIR}/stdlib")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${stdlib}" "${stdlib}/include/*")
foreach(header IN LISTS headers)
  write_if_changed(Xcode.app/${header} "")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${stdlib}/macros.h")
file(STRINGS "${stdlib}/macros.h" macros REGEX "^#define __[A-Z0-9_]+ [0-9]+$")
list(TRANSFORM macros REPLACE "#define ([^ ]+) " "-D\\1=")
list(JOIN macros "\n" macros)
write_if_changed(Xcode.app/macros "${macros}\n")

if(galvan_is_wheel)
  install(DIRECTORY "${root}" DESTINATION galvan COMPONENT python USE_SOURCE_PERMISSIONS)
elseif(GALVAN_INSTALL)
  include(GNUInstallDirs)
  install(DIRECTORY "${root}" DESTINATION "${CMAKE_INSTALL_LIBDIR}" USE_SOURCE_PERMISSIONS
          PATTERN __pycache__ EXCLUDE)
  set(pkgconfig_to_sdk ../galvan-sdk)
  configure_file(files/galvan-metal.pc.in galvan-metal.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/galvan-metal.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

# Installs the libraries, the compiler, the headers, the program, pkg-config files and a CMake package. The last
# two find everything relative to themselves, so the prefix can be chosen late, or moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(licence_folder "${CMAKE_INSTALL_DATAROOTDIR}/doc/galvan")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/galvan")

# How a program that links the archive finds the compiler: see src/base/installed.h.
target_link_directories(galvan_static INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>)
set_property(SOURCE src/base/installed.c TARGET_DIRECTORY galvan_objects APPEND PROPERTY
             COMPILE_DEFINITIONS "GV_INSTALL_FOLDER=\"${CMAKE_INSTALL_FULL_LIBDIR}\"")

install(TARGETS galvan_shared galvan_static EXPORT galvan
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${licence_folder}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/licenses" DESTINATION "${licence_folder}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/galvan" TYPE INCLUDE)
install(EXPORT galvan NAMESPACE galvan:: FILE galvan-targets.cmake DESTINATION "${package_folder}")
if(TARGET galvan_spirv)
  install(TARGETS galvan_spirv LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()
if(TARGET galvan_compiler)
  install(PROGRAMS "${galvan_compiler_program}" DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()
install(DIRECTORY "${PROJECT_SOURCE_DIR}/licenses" DESTINATION "${licence_folder}")
if(TARGET galvan_cli)
  install(TARGETS galvan_cli)
endif()

write_basic_package_version_file(galvan-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/galvan-config.cmake"
              "${PROJECT_BINARY_DIR}/galvan-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH pkgconfig_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(system_libraries "-pthread -ldl -lm")
function(install_pkgconfig pkgconfig_name pkgconfig_libraries)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/galvan.pc.in" ${pkgconfig_name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${pkgconfig_name}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
install_pkgconfig(galvan [[-L${libdir} -lgalvan]])
# A linker prefers the shared library even after `pkg-config --static`.
# pkg-config splits a bare path at its spaces, but Apple's linker has no other way to name a file.
if(APPLE)
  install_pkgconfig(galvan-static "\${libdir}/libgalvan.a ${system_libraries}")
else()
  install_pkgconfig(galvan-static
                    "-L\${libdir} -Wl,-rpath,\${libdir} -l:libgalvan.a ${system_libraries}")
endif()

# Installs the libraries, the headers, the program, a pkg-config file and a CMake package. The last
# two find everything relative to themselves, so the prefix can be chosen late, or moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/galvan")
install(TARGETS galvan_shared galvan_static EXPORT galvan)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/galvan" TYPE INCLUDE)
install(EXPORT galvan NAMESPACE galvan:: FILE galvan-targets.cmake DESTINATION "${package_folder}")
if(TARGET galvan_spirv)
  install(TARGETS galvan_spirv LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()
if(TARGET galvan_cli)
  install(TARGETS galvan_cli)
endif()

write_basic_package_version_file(galvan-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/galvan-config.cmake"
              "${PROJECT_BINARY_DIR}/galvan-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH pkgconfig_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/galvan.pc.in" galvan.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/galvan.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

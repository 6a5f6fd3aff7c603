# find_package(galvan) gives the targets galvan::galvan (shared) and galvan::galvan_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/galvan-targets.cmake")

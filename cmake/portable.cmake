# For `make wheel`, before project(). The toolchain that comes with LLVM has the headers and the
# libraries of glibc 2.28, so what it builds runs on any later Linux.
include("${CMAKE_CURRENT_LIST_DIR}/fetch_llvm.cmake")
galvan_fetch_llvm(folder)
cmake_host_system_information(RESULT machine QUERY OS_PLATFORM)
set(CMAKE_C_COMPILER "${folder}/bin/${machine}-conda-linux-gnu-gcc")
# Other libraries are the system's static ones. Without its built-in specs, this compiler would write
# its own folder into each run path.
set(CMAKE_C_FLAGS_INIT
    "-specs=builtin.specs -idirafter /usr/include -idirafter /usr/include/${machine}-linux-gnu")
list(APPEND CMAKE_LIBRARY_PATH "/usr/lib/${machine}-linux-gnu")

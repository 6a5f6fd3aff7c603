# The program galvan-compiler. cmake/compiler.cmake builds this project beside the library's.
cmake_minimum_required(VERSION 3.20)
project(galvan_compiler LANGUAGES C CXX)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)

include("${root}/cmake/warnings.cmake")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The C++ is glue, whose time goes in LLVM: more optimisation or debug information only slows builds.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-O2;-g>" "$<$<COMPILE_LANGUAGE:CXX>:-O1;-fno-exceptions>")
add_compile_definitions(NDEBUG)
# At a fixed address, the program starts without relocating LLVM's tables.
add_link_options(-fuse-ld=lld "-B${GALVAN_LLVM_DIR}/bin" -no-pie -static-libstdc++ -static-libgcc
                 LINKER:--gc-sections LINKER:--as-needed)
if(GALVAN_STRIP)
  add_link_options(-s)
endif()

# galvan_llvm and galvan_clang: the static libraries. lld takes them in any order.
execute_process(
  COMMAND "${GALVAN_LLVM_DIR}/bin/llvm-config" --link-static --libfiles
          x86 aarch64 nvptx passes irreader linker lto option coverage frontenddriver frontendhlsl
          frontendopenmp windowsdriver dtlto textapi
  OUTPUT_VARIABLE llvm_libraries OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_libraries UNIX_COMMAND "${llvm_libraries}")
find_package(Threads REQUIRED)
add_library(galvan_llvm INTERFACE)
target_include_directories(galvan_llvm SYSTEM INTERFACE "${GALVAN_LLVM_DIR}/include")
target_link_directories(galvan_llvm INTERFACE "${GALVAN_LLVM_DIR}/lib")
target_link_libraries(galvan_llvm INTERFACE ${llvm_libraries} libz.a libzstd.a Threads::Threads
                      ${CMAKE_DL_LIBS} rt m)

set(clang_libraries CodeGen Frontend Driver Options Parse Serialization Sema Analysis
                    AnalysisLifetimeSafety ASTMatchers APINotes Edit AST Lex Basic Support)
list(TRANSFORM clang_libraries REPLACE ".+" "libclang\\0.a")
add_library(galvan_clang INTERFACE)
target_link_libraries(galvan_clang INTERFACE ${clang_libraries} galvan_llvm)

# galvan_common: what the program shares with the library.
include("${root}/cmake/embedded_files.cmake")
galvan_embed_files("${PROJECT_BINARY_DIR}/embedded_files.c")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${root}/src/base/*.c" "${root}/src/msl/*.c")
set(messages client/messages.c formats/binary.c formats/metallib.c formats/snapshot.c formats/wire.c)
list(TRANSFORM messages PREPEND "${root}/src/library/")
add_library(galvan_common STATIC ${sources} ${messages} "${root}/src/facts/scalar.c"
            "${root}/src/facts/parameters.c" "${root}/src/facts/versions.c"
            "${PROJECT_BINARY_DIR}/embedded_files.c")
target_include_directories(galvan_common PUBLIC "${PROJECT_SOURCE_DIR}" "${root}" "${root}/src"
                           "${root}/include")

# galvan_core: everything that works on IR.
set(sources "")
foreach(folder ir passes cpu sanitize llvm cuda)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp)
  list(APPEND sources ${found})
endforeach()
add_library(galvan_core STATIC ${sources})
target_link_libraries(galvan_core PUBLIC galvan_common galvan_llvm)

add_subdirectory(frontend)

file(GLOB sources CONFIGURE_DEPENDS server/*.c server/*.cpp)
add_executable(galvan-compiler ${sources})
target_link_libraries(galvan-compiler PRIVATE galvan_frontend galvan_core liblldELF.a liblldMachO.a
                      liblldCommon.a)
add_custom_command(TARGET galvan-compiler POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:galvan-compiler>"
          -P "${PROJECT_SOURCE_DIR}/drop_run_path.cmake")
# lld starts every target, for link-time optimisation. Linking them all would double the program.
execute_process(COMMAND "${GALVAN_LLVM_DIR}/bin/llvm-config" --targets-built
                OUTPUT_VARIABLE other_targets COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(other_targets UNIX_COMMAND "${other_targets}")
list(REMOVE_ITEM other_targets X86 AArch64 NVPTX)
foreach(target IN LISTS other_targets)
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    target_link_options(galvan-compiler PRIVATE
                        "-Wl,--defsym=LLVMInitialize${target}${part}=gv_bridge_skip_target")
  endforeach()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS opt/*.c)
if(GALVAN_BUILD_TESTS)
  add_executable(galvan-opt ${sources})
  target_link_libraries(galvan-opt PRIVATE galvan_core)
  set_target_properties(galvan-opt PROPERTIES LINKER_LANGUAGE CXX)
endif()

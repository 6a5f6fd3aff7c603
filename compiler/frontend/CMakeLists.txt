# galvan_frontend: Clang as a Metal front end, with the standard library precompiled into it.

# Clang's headers take most of the time to compile, so each library reads them once.
file(GLOB sources CONFIGURE_DEPENDS language/*.cpp language/*.c hooks/*.cpp)
add_library(galvan_language OBJECT ${sources})
set_target_properties(galvan_language PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(galvan_language PUBLIC galvan_common galvan_llvm)
# g++ finds a null `this` in a branch of Clang's headers that is never taken.
target_compile_options(galvan_language PRIVATE -Wno-nonnull)

# The linker sends calls to the hooks. hooks/hook.h says how.
set(hooked Sema AST CodeGen Lex Basic)
list(TRANSFORM hooked REPLACE ".+" "${GALVAN_LLVM_DIR}/lib/libclang\\0.a")
set(redirected "${CMAKE_CURRENT_BINARY_DIR}/libredirected.a")
set(wraps "${CMAKE_CURRENT_BINARY_DIR}/wraps.txt")
add_executable(galvan-redirect tools/redirect.c)
target_link_libraries(galvan-redirect PRIVATE galvan_common Threads::Threads ${CMAKE_DL_LIBS} m)
add_custom_command(
  OUTPUT "${redirected}" "${wraps}"
  COMMAND galvan-redirect "${redirected}" "${wraps}" $<TARGET_OBJECTS:galvan_language> -- ${hooked}
  DEPENDS galvan-redirect galvan_language $<TARGET_OBJECTS:galvan_language>
  COMMENT "Redirecting Clang's calls to the hooks"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(galvan_redirected DEPENDS "${redirected}")
add_library(galvan_hooked_clang INTERFACE)
add_dependencies(galvan_hooked_clang galvan_redirected)
target_link_libraries(galvan_hooked_clang INTERFACE $<TARGET_OBJECTS:galvan_language>
                      "${redirected}" galvan_clang galvan_common)
target_link_options(galvan_hooked_clang INTERFACE "LINKER:@${wraps}")

set(precompiled "${CMAKE_CURRENT_BINARY_DIR}/prelude.pch")
add_executable(galvan-precompile tools/precompile.c)
target_link_libraries(galvan-precompile PRIVATE galvan_hooked_clang)
set_target_properties(galvan-redirect galvan-precompile PROPERTIES
                      LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_command(
  OUTPUT "${precompiled}"
  COMMAND galvan-precompile "${precompiled}"
  DEPENDS galvan-precompile
  COMMENT "Precompiling the standard library"
  VERBATIM)

# ccache cannot see what the assembler includes, so this object is built without it.
add_library(galvan_precompiled OBJECT precompiled.c)
set_target_properties(galvan_precompiled PROPERTIES C_COMPILER_LAUNCHER "")
set_source_files_properties(precompiled.c PROPERTIES OBJECT_DEPENDS "${precompiled}")
target_compile_options(galvan_precompiled PRIVATE "-Wa,-I${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(galvan_precompiled PRIVATE galvan_common)

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp air/*.cpp)
add_library(galvan_frontend STATIC ${sources} $<TARGET_OBJECTS:galvan_precompiled>)
set_target_properties(galvan_frontend PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(galvan_frontend PUBLIC galvan_hooked_clang)
target_compile_options(galvan_frontend PRIVATE -Wno-nonnull)

if(GALVAN_BUILD_TESTS)
  add_executable(galvan-frontend tools/print.c)
  target_link_libraries(galvan-frontend PRIVATE galvan_frontend)
  set_target_properties(galvan-frontend PROPERTIES LINKER_LANGUAGE CXX)
endif()

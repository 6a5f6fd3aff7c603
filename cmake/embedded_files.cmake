# Adds the rule that writes `generated`, the C file behind src/base/embedded.h. The library and the
# compiler each have one, with the same build ID if they come from the same sources.
function(galvan_embed_files generated)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${root}"
       "${root}/stdlib/*" "${root}/src/*.metal")
  list(FILTER embedded EXCLUDE REGEX "\\.md$|/\\.[^/]*$")
  set(patterns src/msl/*.[ch] src/library/*.[ch] src/drivers/cpu/*.[ch] src/drivers/cuda/*.[ch]
               src/sanitizer/*.[ch] compiler/*.[ch] compiler/*.cpp)
  list(TRANSFORM patterns PREPEND "${root}/")
  file(GLOB_RECURSE kernel_shaping CONFIGURE_DEPENDS RELATIVE "${root}" ${patterns})

  set(inputs ${embedded} ${kernel_shaping})
  list(TRANSFORM inputs PREPEND "${root}/")
  add_custom_command(
    OUTPUT "${generated}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DEMBEDDED=${embedded}"
            "-DHASHED=${kernel_shaping}" "-DOUTPUT=${generated}" -P "${root}/cmake/embed.cmake"
    DEPENDS ${inputs} "${root}/cmake/embed.cmake"
    COMMENT "Embedding stdlib/"
    VERBATIM)
endfunction()

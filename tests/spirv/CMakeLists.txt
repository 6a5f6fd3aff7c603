# test_*.py run these two. The second needs Vulkan, and serves as the oracle.
add_executable(spirv_replay replay.c)
target_link_libraries(spirv_replay PRIVATE galvan_static)
set_target_properties(spirv_replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_package(Vulkan QUIET)
if(Vulkan_FOUND)
  add_executable(spirv_vulkan vulkan.c)
  target_link_libraries(spirv_vulkan PRIVATE Vulkan::Vulkan)
  set_target_properties(spirv_vulkan PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endif()

galvan_test_program(spirv_test spirv_test.c)
if(TARGET galvan_spirv)
  galvan_test(spirv_test COMMAND spirv_test ENVIRONMENT "GALVAN_SPIRV_TOOLS=$<TARGET_FILE:galvan_spirv>")
endif()

# Builds a project that was written for macOS against Galvan's SDK.
set(GALVAN_SDK_SYSTEM "" CACHE STRING
    "What the project's checks see. Empty sets APPLE; Darwin or iOS also sets CMAKE_SYSTEM_NAME; Linux sets neither")

set(galvan_sdk "${CMAKE_CURRENT_LIST_DIR}")
foreach(language C OBJC ASM)
  set(CMAKE_${language}_COMPILER "${galvan_sdk}/bin/galvan-cc")
endforeach()
foreach(language CXX OBJCXX)
  set(CMAKE_${language}_COMPILER "${galvan_sdk}/bin/galvan-c++")
endforeach()
# CMake knows how Linux links a shared library only for C and C++.
foreach(language OBJC OBJCXX)
  set(CMAKE_SHARED_LIBRARY_RUNTIME_${language}_FLAG "-Wl,-rpath,")
  set(CMAKE_SHARED_LIBRARY_RUNTIME_${language}_FLAG_SEP ":")
  set(CMAKE_SHARED_LIBRARY_SONAME_${language}_FLAG "-Wl,-soname,")
endforeach()
list(APPEND CMAKE_LIBRARY_PATH "${galvan_sdk}/lib")
list(APPEND CMAKE_INCLUDE_PATH "${galvan_sdk}/include")
list(APPEND CMAKE_PROGRAM_PATH "${galvan_sdk}/bin")

# For what the project runs while it is configured, and then for its custom commands.
if(NOT "$ENV{PATH}" MATCHES "/galvan-sdk/bin")
  set(ENV{PATH} "${galvan_sdk}/bin:$ENV{PATH}")
endif()
set_property(GLOBAL PROPERTY RULE_LAUNCH_CUSTOM "\"${galvan_sdk}/galvan-sdk-tool\" run")

# CMake must first have set itself up for Linux, so the rest waits for the end of each project().
if(NOT CMAKE_PROJECT_INCLUDE STREQUAL "${galvan_sdk}/pose.cmake")
  set(galvan_sdk_own_include "${CMAKE_PROJECT_INCLUDE}")
  set(CMAKE_PROJECT_INCLUDE "${galvan_sdk}/pose.cmake")
endif()

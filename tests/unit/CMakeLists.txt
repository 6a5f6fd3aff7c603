# Each *_test.c here is one program and one test.
file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  galvan_test_program(${name} "${source}")
  galvan_test(${name} COMMAND ${name})
endforeach()

# g++ 13 uses the x87 unit for fmod. The option makes any version use it, for all arithmetic.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  galvan_test(cpu_test_x87 COMMAND cpu_test ENVIRONMENT "GALVAN_CXX=g++ -mfpmath=387")
endif()

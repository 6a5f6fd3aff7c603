# Each *_test.c here is one program and one test.
file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  galvan_test_program(${name} "${source}")
  galvan_test(${name} COMMAND ${name})
endforeach()

# Gives the folder of LLVM and its toolchain, which is fetched once for a machine.
function(galvan_fetch_llvm out_folder)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../tools/fetch_llvm.py")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
  find_program(GALVAN_FETCH_PYTHON python3)
  set(python "${GALVAN_FETCH_PYTHON}")
  if(Python_EXECUTABLE)
    set(python "${Python_EXECUTABLE}")
  endif()
  execute_process(COMMAND "${python}" "${script}" RESULT_VARIABLE failure OUTPUT_VARIABLE folder
                  OUTPUT_STRIP_TRAILING_WHITESPACE ECHO_ERROR_VARIABLE ERROR_VARIABLE log)
  if(failure)
    message(FATAL_ERROR "LLVM could not be fetched; that needs the network, and python3 with its "
                        "venv module. Or set GALVAN_LLVM_DIR to an LLVM 22 of your own, or "
                        "GALVAN_BUILD_COMPILER to OFF.")
  endif()
  set(${out_folder} "${folder}" PARENT_SCOPE)
endfunction()

# conda-forge's compiler writes its own folder into each program's run path: cmake -DPROGRAM=FILE -P
file(RPATH_REMOVE FILE "${PROGRAM}")

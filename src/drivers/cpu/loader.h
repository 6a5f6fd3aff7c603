// Loading a shared object from bytes.
#ifndef GALVAN_DRIVERS_CPU_LOADER_H
#define GALVAN_DRIVERS_CPU_LOADER_H

#include "galvan/status.h"

// All zeros is nothing loaded.
typedef struct gv_cpu_object_t {
  void* handle;
  bool has_descriptor;  // Of a file in memory, which a debugger reads.
  int descriptor;
  galvan_blob_t directory;  // Holds the file, while that is kept.
} gv_cpu_object_t;

// The folder in which `perf` keeps the programs that it has seen, if it started this process.
const char* gv_cpu_profile_folder(void);

// Loads from a file in that folder, which stays there for `perf report`.
galvan_status_t gv_cpu_object_load_for_profiler(const char* name, const void* binary, size_t size,
                                                gv_cpu_object_t* out_object);

// With `keep_file`, there is a file for a debugger to read until the object is unloaded.
galvan_status_t gv_cpu_object_load(const void* binary, size_t size, bool keep_file,
                                   gv_cpu_object_t* out_object);

void gv_cpu_object_unload(gv_cpu_object_t* object);

#endif  // GALVAN_DRIVERS_CPU_LOADER_H

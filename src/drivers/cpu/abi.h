// What the cpu driver and a compiled kernel agree on. The compiler includes this too.
//
// A kernel is a shared object that exports GV_CPU_ENTRY_NAME and GV_CPU_DESCRIPTION_NAME. Bundles
// hold such objects, so any change here needs a new GV_CPU_ABI_VERSION.
#ifndef GALVAN_DRIVERS_CPU_ABI_H
#define GALVAN_DRIVERS_CPU_ABI_H

#include <stdint.h>

#define GV_CPU_ENTRY_NAME "galvan_cpu_run"
#define GV_CPU_DESCRIPTION_NAME "galvan_cpu_description"

enum {
  GV_CPU_ABI_VERSION = 2,
  GV_CPU_LANES = 32,
  GV_CPU_RUN_LANES = 16,  // A SIMD-group is two runs of lanes, which can lie in different rows.
  GV_CPU_MAX_THREADS = 1024,
  GV_CPU_MAX_ARGUMENTS = 1024,
  GV_CPU_MAX_VARIABLES = 4096,
};

// What a kernel does, which decides how it is run.
enum {
  GV_CPU_WAITS = 1,        // It has a barrier or a spin loop, so each SIMD-group needs a fiber.
  GV_CPU_SEES_GROUPS = 2,  // It can tell which threads share a threadgroup or a SIMD-group.
  GV_CPU_IS_COLUMN = 4,    // It is the variant below.
};

// A kernel is built a second time for grids that are one thread wide. Any other variant runs all.
enum { GV_CPU_VARIANT_COLUMN = 1 };

typedef struct gv_cpu_variable_t {
  uint32_t size;
  uint32_t alignment;
} gv_cpu_variable_t;

typedef struct gv_cpu_description_t {
  uint32_t abi_version;
  uint32_t traits;
  uint32_t argument_count;
  uint32_t variable_count;
  gv_cpu_variable_t variables[];  // Those in threadgroup memory.
} gv_cpu_description_t;

// Suspended code. It has saved every other register on its stack.
typedef struct gv_cpu_context_t {
  void* stack;
  void* code;
  void* frame;
} gv_cpu_context_t;

// The kernel suspends into `from`, and resumes `to` with `shared` as its argument.
typedef struct gv_cpu_turn_t {
  gv_cpu_context_t *from, *to;
} gv_cpu_turn_t;

// What a kernel reads while it runs one threadgroup.
typedef struct gv_cpu_shared_t gv_cpu_shared_t;
struct gv_cpu_shared_t {
  // thread_position_in_threadgroup, by axis and by the thread's index.
  uint32_t positions[3][GV_CPU_MAX_THREADS];

  uint32_t threads[3];
  uint32_t groups[3];
  uint32_t full_size[3];

  uint32_t group[3];
  uint32_t origin[3];  // The position of its first thread in the grid.
  uint32_t size[3];    // Smaller than `full_size` at the grid's edges.
  uint32_t thread_count;
  uint32_t runs_are_rows;  // No run of lanes spans two rows.

  // Set from a barrier to the running SIMD-group's next `yield`.
  uint32_t is_ahead;
  uint32_t row_length;  // Of the first row in `positions`. Only the driver reads it.

  gv_cpu_turn_t (*barrier)(gv_cpu_shared_t* shared);
  gv_cpu_turn_t (*yield)(gv_cpu_shared_t* shared);  // Lets the other SIMD-groups run.
  void (*report)(gv_cpu_shared_t* shared, const void* record, uint32_t size);
  void (*trap)(gv_cpu_shared_t* shared);  // Does not return.
  void (*check)(gv_cpu_shared_t* shared, uint32_t site, uint32_t simdgroup, uint32_t lanes,
                const uint64_t a[GV_CPU_LANES], uint64_t b[GV_CPU_LANES]);
  // For each of `lanes`, copies `count` units between its address and `values[count][32]`.
  void (*gather)(void* values, char* const addresses[GV_CPU_LANES], uint32_t lanes,
                 uint32_t unit_size, uint32_t count);
  void (*scatter)(void* values, char* const addresses[GV_CPU_LANES], uint32_t lanes,
                  uint32_t unit_size, uint32_t count);

  void* arguments[GV_CPU_MAX_ARGUMENTS];  // By the parameter's position.
  void* variables[GV_CPU_MAX_VARIABLES];  // In the description's order.
  // Under the sanitizer, the bytes of each argument that can be read without telling it.
  uint64_t quiet_sizes[GV_CPU_MAX_ARGUMENTS];
};

// Runs SIMD-groups of the current threadgroup, one after another. There is at least one.
typedef void (*gv_cpu_entry_t)(gv_cpu_shared_t* shared, uint32_t first, uint32_t end);

#endif  // GALVAN_DRIVERS_CPU_ABI_H

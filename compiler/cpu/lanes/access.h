// A load or a store of all the active lanes, as units that the processor can move.
#ifndef GALVAN_COMPILER_CPU_LANES_ACCESS_H
#define GALVAN_COMPILER_CPU_LANES_ACCESS_H

#include "cpu/lanes/program.h"

typedef struct gv_lane_access_t {
  LLVMValueRef address;  // In the source function.
  uint64_t start;        // Bytes past that.
  LLVMTypeRef unit;
  unsigned unit_size;
  unsigned count;               // Each lane moves this many units, side by side.
  gv_parts_t stored;            // A vector for each unit. A load has none.
  LLVMValueRef bases[GV_RUNS];  // Of a known pattern.
  LLVMValueRef mask;            // If not NULL, the only lanes that gv_store_run stores.
  bool is_texel;
} gv_lane_access_t;

// Where one lane's units start. Addresses with the same base lie in one buffer.
typedef struct gv_lane_address_t {
  LLVMValueRef base;
  int64_t offset;
} gv_lane_address_t;

// None assumes any alignment.
LLVMValueRef gv_load_at(gv_program_t* p, LLVMTypeRef type, LLVMValueRef base, int64_t offset);
LLVMValueRef gv_store_at(gv_program_t* p, LLVMValueRef value, LLVMValueRef base, int64_t offset);

// Moves the units of the active lanes, whose address is not uniform.
gv_parts_t gv_move_lanes(gv_program_t* p, const gv_lane_access_t* access);

// The ways to do so.
typedef gv_parts_t (*gv_way_t)(gv_program_t* p, const gv_lane_access_t* access);
gv_parts_t gv_move_either_way(gv_program_t* p, const gv_lane_access_t* access,
                              LLVMValueRef condition, gv_way_t usual, gv_way_t rare);
gv_parts_t gv_move_by_call(gv_program_t* p, const gv_lane_access_t* access);
gv_parts_t gv_move_runs(gv_program_t* p, const gv_lane_access_t* access,
                        const gv_lane_address_t addresses[GV_LANES]);
gv_parts_t gv_move_pattern(gv_program_t* p, gv_lane_access_t access);

// nearby.c
bool gv_may_be_nearby(const gv_program_t* p, const gv_lane_access_t* access);
LLVMValueRef gv_are_nearby(gv_program_t* p, const gv_lane_access_t* access);
gv_parts_t gv_move_nearby(gv_program_t* p, const gv_lane_access_t* access);
// Each of 16 `words` picks one of the 32 in `low` and `high`. It needs AVX-512.
LLVMValueRef gv_permute_words(gv_ir_t* ir, LLVMValueRef low, LLVMValueRef high, LLVMValueRef words);

// texels.c
LLVMValueRef gv_are_texels_close(gv_program_t* p, const gv_lane_access_t* access);
gv_parts_t gv_load_close_texels(gv_program_t* p, const gv_lane_access_t* access);

// A vector of where the lanes' units start.
LLVMValueRef gv_lane_addresses(gv_program_t* p, const gv_lane_access_t* access);

// The address of each lane. An inactive one gets `size` spare bytes.
const gv_lane_address_t* gv_list_addresses(gv_program_t* p, LLVMValueRef wide, size_t size);

// Each moves the units of all the lanes of one run, active or not. Where stores overlap, the last
// lane wins.
gv_parts_t gv_load_run(gv_program_t* p, const gv_lane_access_t* access,
                       const gv_lane_address_t addresses[GV_RUN]);
void gv_store_run(gv_program_t* p, const gv_lane_access_t* access,
                  const gv_lane_address_t addresses[GV_RUN], unsigned run);

#endif  // GALVAN_COMPILER_CPU_LANES_ACCESS_H

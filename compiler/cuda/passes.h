// The NVIDIA back end's passes. Each one's file says what it does.
//
// Between them the IR has these operations. A mask has a bit for each lane, by the hardware's
// numbers.
//
//   i32 cuda.all_lanes()                    the mask of the lanes that exist
//   i32 cuda.lanes()                        the mask of the active lanes, until find-masks has run
//   i32 cuda.vote(i32 mask, i1)             the mask of the lanes that passed true
//   cuda.masked.NAME(..., i32 mask)         metal.NAME, among those lanes
//   void cuda.order()                       keeps accesses on their own side of it
//   i64 cuda.reports(), i64 cuda.command()  those members of the launch's header
#ifndef GALVAN_COMPILER_CUDA_PASSES_H
#define GALVAN_COMPILER_CUDA_PASSES_H

#include "cuda/compile.h"
#include "drivers/cuda/abi.h"
#include "ir/build.h"
#include "ir/pipeline.h"

// What the passes know of a kernel besides its module, and what they tell the driver.
typedef struct gv_cuda_build_t {
  int capability;  // 90 for sm_90.
  uint64_t variant;
  bool has_matrices;
  bool splits_floats;
  bool renumbers_lanes;

  gv_cuda_description_t description;
  gv_cuda_slot_t* slots;
  gv_cuda_assumption_t* assumptions;
} gv_cuda_build_t;

static inline gv_cuda_build_t* gv_cuda_build(const gv_ir_kernel_t* kernel) {
  return kernel->back_end;
}

// Sets the kernel's machine and build, and its module's triple and layout.
galvan_status_t gv_cuda_aim(gv_ir_kernel_t* kernel, const gv_cuda_target_t* target);

// What comes before gv_common_steps, and what follows them.
extern const gv_step_t gv_cuda_first_steps[], gv_cuda_steps[];

// On an access whose type asks for more alignment than could be proved.
#define GV_CUDA_LIKELY_ALIGNED "cuda.likely_aligned"

// On a product that the source has in floats, and whose sum must stay as accurate as theirs.
#define GV_CUDA_WAS_FLOAT "cuda.was_float"

// The bytes of the kernel's parameter that variant 0 passes by value, or 0.
uint32_t gv_cuda_natural_capacity(LLVMValueRef entry, uint32_t index);

void gv_cuda_describe_arguments(gv_ir_kernel_t* kernel);
void gv_cuda_choose_arithmetic(gv_ir_kernel_t* kernel);
void gv_cuda_lower_texture_units(gv_ir_kernel_t* kernel);
void gv_cuda_order_lanes(gv_ir_kernel_t* kernel);
void gv_cuda_find_masks(gv_ir_kernel_t* kernel);
void gv_cuda_lower_offers(gv_ir_kernel_t* kernel);
void gv_cuda_describe_operations(gv_ir_kernel_t* kernel);
void gv_cuda_lower_warpgroups(gv_ir_kernel_t* kernel);
void gv_cuda_keep_prefetches(gv_ir_kernel_t* kernel);
void gv_cuda_narrow_operands(gv_ir_kernel_t* kernel);
void gv_cuda_find_tiles(gv_ir_kernel_t* kernel);
void gv_cuda_drop_waits(gv_ir_kernel_t* kernel);
void gv_cuda_swizzle(gv_ir_kernel_t* kernel);
void gv_cuda_load_ahead(gv_ir_kernel_t* kernel);
void gv_cuda_save_registers(gv_ir_kernel_t* kernel);
void gv_cuda_choose_numbering(gv_ir_kernel_t* kernel);
void gv_cuda_join_products(gv_ir_kernel_t* kernel);
void gv_cuda_join_tile_loads(gv_ir_kernel_t* kernel);
void gv_cuda_lower_matrices(gv_ir_kernel_t* kernel);
void gv_cuda_lower_reports(gv_ir_kernel_t* kernel);
void gv_cuda_prove_alignment(gv_ir_kernel_t* kernel);
void gv_cuda_hoist_loads(gv_ir_kernel_t* kernel);
void gv_cuda_spread_stores(gv_ir_kernel_t* kernel);
void gv_cuda_add_entry(gv_ir_kernel_t* kernel);
void gv_cuda_move_constants(gv_ir_kernel_t* kernel);
void gv_cuda_lower_lanes(gv_ir_kernel_t* kernel);
void gv_cuda_lower_barriers(gv_ir_kernel_t* kernel);
void gv_cuda_widen_accesses(gv_ir_kernel_t* kernel);
void gv_cuda_lower_conversions(gv_ir_kernel_t* kernel);
void gv_cuda_guard_integers(gv_ir_kernel_t* kernel);

#endif  // GALVAN_COMPILER_CUDA_PASSES_H

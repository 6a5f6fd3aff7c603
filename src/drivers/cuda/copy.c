#include "drivers/cuda/copy.h"

#include <string.h>

#include "base/memory.h"

enum { BLOCK_SIZE = 256 };

// Each thread writes one aligned 16 bytes of the target, or as many of them as are in range.
typedef struct parameters_t {
  uint64_t begin;
  uint64_t end;
  uint64_t distance;  // From the target to the source.
  uint32_t pattern;   // As it lies in an aligned word.
  uint32_t width;     // Of the loads that the source's alignment allows, or 0 for a fill.
  // What each row and each plane of the grid adds to the range, and to the distance.
  uint64_t steps[2], distance_steps[2];
} parameters_t;

// It is PTX, because a bundle must run without Galvan's compiler.
// clang-format off
#define COPY_KERNEL(target, wait)                                                                  \
  ".version 7.8\n"                                                                                 \
  ".target " target "\n"                                                                           \
  ".address_size 64\n"                                                                             \
  ".visible .entry galvan_copy(.param .align 8 .b8 p[64]) {\n"                                     \
  "  .reg .pred test, fills;\n"                                                                    \
  "  .reg .b32 pattern, width, block, thread, byte, shift, w<4>, b<4>;\n"                         \
  "  .reg .b64 begin, end, distance, at, stop, from, index, step;\n"                               \
  wait                                                                                             \
  "  ld.param.u64 begin, [p];  ld.param.u64 end, [p+8];  ld.param.u64 distance, [p+16];\n"         \
  "  ld.param.u32 pattern, [p+24];  ld.param.u32 width, [p+28];\n"                                 \
  ADD_STEPS("%ctaid.y", "32", "48") ADD_STEPS("%ctaid.z", "40", "56")                              \
  "  mov.u32 block, %ctaid.x;  mov.u32 thread, %tid.x;\n"                                          \
  "  and.b64 at, begin, -16;\n"                                                                    \
  "  mad.wide.u32 at, block, 4096, at;  mad.wide.u32 at, thread, 16, at;\n"                        \
  "  add.u64 stop, at, 16;  add.u64 from, at, distance;\n"                                         \
  "  setp.eq.u32 fills, width, 0;\n"                                                               \
  "  setp.lt.u64 test, at, begin;  setp.gt.or.u64 test, stop, end, test;  @test bra edge;\n"       \
  "  mov.b32 w0, pattern;  mov.b32 w1, pattern;  mov.b32 w2, pattern;  mov.b32 w3, pattern;\n"     \
  "  @fills bra store;\n"                                                                          \
  "  setp.eq.u32 test, width, 16;\n"                                                               \
  "  @test ld.global.v4.b32 {w0, w1, w2, w3}, [from];  @test bra store;\n"                         \
  "  setp.eq.u32 test, width, 1;  @test bra bytes;\n"                                              \
  "  ld.global.b32 w0, [from];  ld.global.b32 w1, [from+4];\n"                                     \
  "  ld.global.b32 w2, [from+8];  ld.global.b32 w3, [from+12];\n"                                  \
  "  bra store;\n"                                                                                 \
  "bytes:\n"                                                                                       \
  GATHER_WORD("w0", "0") GATHER_WORD("w1", "4") GATHER_WORD("w2", "8") GATHER_WORD("w3", "12")     \
  "store:\n"                                                                                       \
  "  st.global.v4.b32 [at], {w0, w1, w2, w3};\n"                                                   \
  "  ret;\n"                                                                                       \
  "edge:\n"                                                                                        \
  "  max.u64 at, at, begin;  min.u64 stop, stop, end;\n"                                           \
  "next:\n"                                                                                        \
  "  setp.ge.u64 test, at, stop;  @test ret;\n"                                                    \
  "  cvt.u32.u64 shift, at;  and.b32 shift, shift, 3;  shl.b32 shift, shift, 3;\n"                 \
  "  shr.b32 byte, pattern, shift;\n"                                                              \
  "  add.u64 from, at, distance;  @!fills ld.global.u8 byte, [from];\n"                            \
  "  st.global.u8 [at], byte;\n"                                                                   \
  "  add.u64 at, at, 1;  bra next;\n"                                                              \
  "}\n"

#define ADD_STEPS(axis, offset, distance_offset)                                                   \
  "  mov.u32 block, " axis ";  cvt.u64.u32 index, block;  ld.param.u64 step, [p+" offset "];\n"    \
  "  mad.lo.u64 begin, index, step, begin;  mad.lo.u64 end, index, step, end;\n"                   \
  "  ld.param.u64 step, [p+" distance_offset "];  mad.lo.u64 distance, index, step, distance;\n"

#define GATHER_WORD(word, offset)                                                                  \
  "  ld.global.u8 b0, [from+" offset "];  ld.global.u8 b1, [from+" offset "+1];\n"                 \
  "  ld.global.u8 b2, [from+" offset "+2];  ld.global.u8 b3, [from+" offset "+3];\n"               \
  "  prmt.b32 b0, b0, b1, 0x40;  prmt.b32 b2, b2, b3, 0x40;  prmt.b32 " word ", b0, b2, 0x5410;\n"
// clang-format on

static const char plain_kernel[] = COPY_KERNEL("sm_75", "");
static const char early_kernel[] = COPY_KERNEL("sm_90", "  griddepcontrol.wait;\n");

static gv_cu_result_t load_kernel(gv_cuda_device_t* device) {
  if (device->copy_function) return 0;
  const char* text = device->launches_early ? early_kernel : plain_kernel;
  gv_cu_function_t function = NULL;
  gv_cu_result_t result = device->copy_module ? 0 : gv_cu.module_load(&device->copy_module, text);
  if (!result) result = gv_cu.module_function(&function, device->copy_module, "galvan_copy");
  device->copy_function = function;
  return result;
}

static galvan_status_t lower(gv_cuda_device_t* device, parameters_t parameters,
                             gv_cuda_launch_t* launch) {
  if (!device->copy_function) {
    pthread_mutex_lock(&device->mutex);
    gv_cu_result_t result = load_kernel(device);
    pthread_mutex_unlock(&device->mutex);
    GALVAN_TRY(gv_cuda_check(device, result, "loading the kernel that fills and copies"));
  }
  uint64_t span = parameters.end - parameters.begin +
                  ((parameters.steps[0] | parameters.steps[1]) % 16 ? 15 : parameters.begin % 16);
  uint64_t block_span = (uint64_t)16 * BLOCK_SIZE;
  unsigned blocks = (unsigned)GV_MAX((span + block_span - 1) / block_span, 1);
  launch->function = device->copy_function;
  launch->shape = (gv_cu_shape_t){{blocks, 1, 1}, {BLOCK_SIZE, 1, 1}, 0};
  memcpy(launch->parameters.bytes, &parameters, sizeof parameters);
  return NULL;
}

static uint32_t width_for(uint64_t distances) {
  return distances % 16 == 0 ? 16 : distances % 4 == 0 ? 4 : 1;
}

galvan_status_t gv_cuda_lower_copy(gv_cuda_device_t* device, uint64_t target, uint64_t source,
                                   uint64_t size, gv_cuda_launch_t* out_launch) {
  uint64_t distance = source - target;
  return lower(device, (parameters_t){target, target + size, distance, 0, width_for(distance)},
               out_launch);
}

galvan_status_t gv_cuda_lower_texel_copy(gv_cuda_device_t* device, uint64_t target, uint64_t source,
                                         const galvan_backend_texel_copy_t* copy,
                                         gv_cuda_launch_t* out_launch) {
  const galvan_backend_texels_t *from = &copy->source, *to = &copy->target;
  parameters_t parameters = {
      target, target + (uint64_t)copy->size.x * copy->texel_size, source - target,
      .steps = {to->row_pitch, to->plane_pitch},
      .distance_steps = {from->row_pitch - to->row_pitch, from->plane_pitch - to->plane_pitch}};
  parameters.width =
      width_for(parameters.distance | parameters.distance_steps[0] | parameters.distance_steps[1]);
  GALVAN_TRY(lower(device, parameters, out_launch));
  out_launch->shape.grid[1] = copy->size.y;
  out_launch->shape.grid[2] = copy->size.z;
  return NULL;
}

galvan_status_t gv_cuda_lower_fill(gv_cuda_device_t* device, uint64_t target, uint64_t size,
                                   const void* pattern, size_t pattern_size,
                                   gv_cuda_launch_t* out_launch) {
  uint32_t word = 0;
  for (size_t i = 0; i < 4; i++) {
    word |= (uint32_t)((const unsigned char*)pattern)[i % pattern_size] << (target + i) % 4 * 8;
  }
  return lower(device, (parameters_t){target, target + size, 0, word, 0}, out_launch);
}

// Stores for a run of lanes, as one store for each stretch of memory that they fill.
//
//   ((float4*)x)[lane] = v    8 shuffles and 4 stores
//   x[2 * lane] = v           2 shuffles and 2 masked stores
//   x[index[lane]] = v        16 stores
#include <stdlib.h>

#include "base/memory.h"
#include "cpu/lanes/access.h"

enum { WIDEST = 64, FEWEST_STRETCHES_FOR_A_MASK = 3 };

// One unit of one lane.
typedef struct cell_t {
  gv_lane_address_t address;
  unsigned source;  // Its place among all the units, lane by lane.
} cell_t;

// All the units, lane by lane, in vectors of GV_RUN. Each lane's are padded to `stride`.
typedef struct sources_t {
  LLVMValueRef* vectors;
  unsigned stride;
  LLVMValueRef lanes;  // A bit for each that is stored.
} sources_t;

// Zipping the first half of the vectors with the second, once for each bit of their number, turns
// columns into rows.
static sources_t transpose(gv_program_t* p, const gv_lane_access_t* access, unsigned run) {
  unsigned count = 1;
  while (count < access->count) count *= 2;
  LLVMValueRef* vectors = gv_ir_allocate(count, sizeof *vectors);
  for (unsigned i = 0; i < count; i++) {
    vectors[i] = i < access->count ? gv_run_of(p, access->stored.items[i], run)
                                   : LLVMGetPoison(LLVMTypeOf(vectors[0]));
  }
  for (unsigned done = 1; done < count; done *= 2) {
    LLVMValueRef* zipped = gv_ir_allocate(count, sizeof *zipped);
    for (unsigned i = 0; i < count; i++) {
      int indices[GV_RUN];
      for (unsigned j = 0; j < GV_RUN; j++)
        indices[j] = (int)(j % 2 * GV_RUN + i % 2 * GV_RUN / 2 + j / 2);
      zipped[i] = gv_ir_shuffle(p->ir, vectors[i / 2], vectors[i / 2 + count / 2], indices, GV_RUN);
    }
    vectors = zipped;
  }
  if (!access->mask) return (sources_t){vectors, count, LLVMConstAllOnes(p->ir->i16)};
  LLVMValueRef lanes =
      gv_ir_apply(p->ir, LLVMLShr, gv_mask_bits(p, access->mask), (int64_t)run * GV_RUN);
  return (sources_t){vectors, count, LLVMBuildTrunc(p->ir->b, lanes, p->ir->i16, "")};
}

// A vector of `length` with each cell at its own place.
static LLVMValueRef collect(gv_program_t* p, sources_t sources, const cell_t* cells, size_t count,
                            unsigned unit_size, unsigned length) {
  LLVMValueRef result = NULL;
  for (unsigned vector = 0; vector < sources.stride; vector++) {
    int picked[WIDEST], blended[WIDEST];
    bool is_used = false;
    for (unsigned i = 0; i < length; i++) picked[i] = -1, blended[i] = (int)i;
    for (size_t i = 0; i < count; i++) {
      if (cells[i].source / GV_RUN != vector) continue;
      int64_t place = (cells[i].address.offset - cells[0].address.offset) / unit_size;
      picked[place] = (int)(cells[i].source % GV_RUN);
      blended[place] = (int)(place + length);
      is_used = true;
    }
    if (!is_used) continue;
    LLVMValueRef part = gv_ir_shuffle(p->ir, sources.vectors[vector], NULL, picked, length);
    result = result ? gv_ir_shuffle(p->ir, result, part, blended, length) : part;
  }
  return result;
}

// Which of `length` places get a unit. LLVM 22 can lose the zeros that a shuffle brings into half
// of a mask, so this tests bits.
static LLVMValueRef flags_of(gv_program_t* p, const gv_lane_access_t* access, sources_t sources,
                             const cell_t* cells, size_t count, unsigned length) {
  gv_ir_t* ir = p->ir;
  LLVMTypeRef type = LLVMIntTypeInContext(ir->context, GV_MAX(8 * access->unit_size, GV_RUN));
  LLVMValueRef bits[WIDEST], lanes = LLVMBuildZExt(ir->b, sources.lanes, type, "");
  for (unsigned i = 0; i < length; i++) bits[i] = LLVMConstNull(type);
  for (size_t i = 0; i < count; i++) {
    bits[(cells[i].address.offset - cells[0].address.offset) / access->unit_size] =
        gv_ir_constant(type, 1 << cells[i].source / sources.stride);
  }
  lanes = LLVMBuildAnd(ir->b, gv_ir_splat(ir, lanes, length), LLVMConstVector(bits, length), "");
  return gv_ir_compare(ir, LLVMIntNE, lanes, 0);
}

static void store_cells(gv_program_t* p, const gv_lane_access_t* access, sources_t sources,
                        const cell_t* cells, size_t count) {
  gv_ir_t* ir = p->ir;
  gv_lane_address_t first = cells[0].address;
  unsigned length = (cells[count - 1].address.offset - first.offset) / access->unit_size + 1;
  if (length == 1 && !access->mask) {
    LLVMValueRef vector = sources.vectors[cells->source / GV_RUN];
    LLVMValueRef unit =
        LLVMBuildExtractElement(ir->b, vector, gv_ir_i32(ir, cells->source % GV_RUN), "");
    gv_store_at(p, unit, first.base, first.offset);
  } else if (length == count && !access->mask) {
    gv_store_at(p, collect(p, sources, cells, count, access->unit_size, length), first.base,
                first.offset);
  } else {
    length = p->register_size / access->unit_size;
    gv_ir_intrinsic(ir, "llvm.masked.store", ir->none,
                    GV_VALUES(collect(p, sources, cells, count, access->unit_size, length),
                              gv_ir_offset(ir, first.base, gv_ir_i64(ir, first.offset)),
                              flags_of(p, access, sources, cells, count, length)));
  }
}

// How many cells one store takes.
static size_t measure(const gv_program_t* p, const gv_lane_access_t* access, const cell_t* cells,
                      size_t count) {
  size_t taken = 1, without_gap = 1, stretches = 1;
  for (; taken < count && cells[taken].address.base == cells[0].address.base; taken++) {
    uint64_t step =
        (uint64_t)cells[taken].address.offset - (uint64_t)cells[taken - 1].address.offset;
    uint64_t distance = (uint64_t)cells[taken].address.offset - (uint64_t)cells[0].address.offset;
    if (!step || step > distance || step % access->unit_size || distance >= p->register_size) break;
    stretches += step != access->unit_size;
    if (stretches == 1) without_gap++;
  }
  bool is_masked = access->mask || (p->has_avx512 && stretches >= FEWEST_STRETCHES_FOR_A_MASK);
  return is_masked ? taken : without_gap;
}

static int by_address(const void* left, const void* right) {
  const cell_t *a = left, *b = right;
  if (a->address.offset != b->address.offset) return a->address.offset < b->address.offset ? -1 : 1;
  return a->source < b->source ? -1 : 1;
}

// Cells that are either apart or the same can go in any order, once only the last of the same is
// left.
static size_t sort_cells(cell_t* cells, size_t count, unsigned unit_size) {
  for (size_t i = 0; i < count; i++) {
    uint64_t distance = (uint64_t)cells[i].address.offset - (uint64_t)cells[0].address.offset;
    if (cells[i].address.base != cells[0].address.base || distance % unit_size) return count;
  }
  qsort(cells, count, sizeof *cells, by_address);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    if (i + 1 == count || cells[i + 1].address.offset != cells[i].address.offset)
      cells[kept++] = cells[i];
  }
  return kept;
}

void gv_store_run(gv_program_t* p, const gv_lane_access_t* access,
                  const gv_lane_address_t addresses[GV_RUN], unsigned run) {
  sources_t sources = transpose(p, access, run);
  size_t count = (size_t)GV_RUN * access->count;
  cell_t* cells = gv_ir_allocate(count, sizeof *cells);
  for (size_t i = 0; i < count; i++) {
    unsigned lane = i / access->count, unit = i % access->count;
    cells[i] = (cell_t){addresses[lane], lane * sources.stride + unit};
    cells[i].address.offset += (int64_t)unit * access->unit_size;
  }
  count = sort_cells(cells, count, access->unit_size);
  for (size_t taken; count; cells += taken, count -= taken) {
    taken = measure(p, access, cells, count);
    store_cells(p, access, sources, cells, taken);
  }
}

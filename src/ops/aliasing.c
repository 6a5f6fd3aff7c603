// Two positions share a byte if some whole number of steps along each dimension leads from one to
// the other. The search for those numbers takes the longest steps first, and so has a choice or two
// at each for the layouts that slicing makes. One that goes on for too long counts as an overlap.
#include "ops/aliasing.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hal/commands/built_in.h"
#include "ops/tensor.h"

enum { SEARCH_BUDGET = 1 << 20 };

// Searching ---------------------------------------------------------------------------------------

typedef struct term_t {
  int64_t step;     // In bytes, and positive.
  int64_t most;     // It is taken from 0 to this many times.
  int64_t reach;    // The largest sum of this term and the later ones,
  int64_t divisor;  // and what divides every such sum.
} term_t;

typedef struct sum_t {
  int64_t base;
  term_t terms[2 * GALVAN_MAX_RANK + 1];  // One of zeros ends them.
  size_t count;
  int budget;
} sum_t;

// Adds `step` times any number from `first` to `last`.
static void add_term(sum_t* sum, int64_t step, int64_t first, int64_t last) {
  sum->base += step * (step < 0 ? last : first);
  if (step == 0 || first == last) return;
  size_t i = 0;
  while (i < sum->count && sum->terms[i].step != llabs(step)) i++;
  sum->terms[i].step = llabs(step);
  sum->terms[i].most += last - first;
  sum->count += i == sum->count;
}

static int compare_steps(const void* a, const void* b) {
  int64_t first = ((const term_t*)a)->step;
  int64_t second = ((const term_t*)b)->step;
  return (first < second) - (first > second);
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

static bool search(sum_t* sum, const term_t* term, int64_t low, int64_t high) {
  low = GV_MAX(low, 0);
  high = GV_MIN(high, term->reach);
  if (low > high) return false;
  if (term->step == 0) return true;
  if (high - high % term->divisor < low) return false;
  int64_t fewest = (GV_MAX(low - term[1].reach, 0) + term->step - 1) / term->step;
  for (int64_t n = fewest; n <= GV_MIN(term->most, high / term->step); n++) {
    if (--sum->budget < 0) return true;
    if (search(sum, term + 1, low - n * term->step, high - n * term->step)) return true;
  }
  return false;
}

// Whether the sum can come to anything from `low` to `high`.
static bool can_reach(sum_t* sum, int64_t low, int64_t high) {
  qsort(sum->terms, sum->count, sizeof(term_t), compare_steps);
  for (size_t i = sum->count; i-- > 0;) {
    term_t* term = &sum->terms[i];
    term->reach = term->step * term->most + term[1].reach;
    term->divisor = common_divisor(term->step, term[1].divisor);
  }
  sum->budget = SEARCH_BUDGET;
  return search(sum, sum->terms, low - sum->base, high - sum->base);
}

// Tensors -----------------------------------------------------------------------------------------

static int64_t element_size(const galvan_tensor_t* tensor) {
  return (int64_t)galvan_scalar_size(tensor->scalar);
}

// The stride of a dimension with one position can be anything.
static int64_t stride_of(const galvan_tensor_t* tensor, uint32_t dimension) {
  return tensor->shape[dimension] > 1 ? tensor->strides[dimension] : 0;
}

// Whether two positions that first differ in `dimension` are at one element.
static bool repeats(const galvan_tensor_t* tensor, uint32_t dimension) {
  sum_t difference = {0};
  for (uint32_t i = dimension; i < tensor->rank; i++) {
    int64_t last = (int64_t)tensor->shape[i] - 1;
    add_term(&difference, stride_of(tensor, i), i == dimension ? 1 : -last, last);
  }
  return can_reach(&difference, 0, 0);
}

galvan_status_t gv_aliasing_check_target(const galvan_tensor_t* target, const char* name) {
  for (uint32_t i = 0; i < target->rank; i++) {
    if (target->shape[i] == 1 || !repeats(target, i)) continue;
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "%s is written, but with a stride of %lld in dimension %u it "
                                "overlaps itself",
                                name, (long long)target->strides[i], i);
  }
  return NULL;
}

static void add_tensor(sum_t* sum, const galvan_tensor_t* tensor, int64_t sign) {
  int64_t size = sign * element_size(tensor);
  sum->base += size * (int64_t)tensor->start;
  for (uint32_t i = 0; i < tensor->rank; i++) {
    add_term(sum, size * stride_of(tensor, i), 0, (int64_t)tensor->shape[i] - 1);
  }
}

// Here and below, the source's range starts `distance` bytes after the target's.
static bool is_in_place(const gv_pair_t* pair, int64_t distance) {
  const galvan_tensor_t* source = &pair->source;
  const galvan_tensor_t* target = &pair->target;
  int64_t size = element_size(target);
  bool is_same = pair->is_elementwise && element_size(source) == size &&
                 source->rank == target->rank &&
                 distance == size * ((int64_t)target->start - (int64_t)source->start);
  for (uint32_t i = 0; is_same && i < target->rank; i++) {
    is_same = stride_of(source, i) == stride_of(target, i);
  }
  return is_same;
}

static galvan_status_t check_at(const gv_pair_t* pair, int64_t distance) {
  sum_t difference = {.base = distance};
  add_tensor(&difference, &pair->source, 1);
  add_tensor(&difference, &pair->target, -1);
  if (is_in_place(pair, distance) ||
      !can_reach(&difference, 1 - element_size(&pair->source), element_size(&pair->target) - 1)) {
    return NULL;
  }
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "%s overlaps %s, which is written; copy it to other memory first",
                              pair->source_name, pair->target_name);
}

// Ranges ------------------------------------------------------------------------------------------

static galvan_status_t check_pair(const void* user_data, const galvan_range_t* bindings) {
  const gv_pair_t* pair = user_data;
  galvan_range_t source;
  galvan_range_t target;
  GALVAN_TRY(gv_tensor_range(&pair->source, pair->source_name, &source));
  GALVAN_TRY(gv_tensor_range(&pair->target, pair->target_name, &target));
  int64_t distance = 0;
  return gv_ranges_meet(source, target, bindings, &distance) ? check_at(pair, distance) : NULL;
}

galvan_status_t gv_aliasing_check(const gv_pair_t* pairs, size_t count) {
  for (size_t i = 0; i < count; i++) GALVAN_TRY(check_pair(&pairs[i], NULL));
  return NULL;
}

galvan_status_t gv_aliasing_check_slots(galvan_command_buffer_t* commands, const gv_pair_t* pairs,
                                        size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (pairs[i].source.range.slot == pairs[i].target.range.slot) continue;
    GALVAN_TRY(gv_command_buffer_add_rule(commands, check_pair, &pairs[i], sizeof pairs[i]));
  }
  return NULL;
}

// Following bad values. A mark that ends in "dropped" is a warning.
#include <metal_stdlib>
using namespace metal;

#define PLACE uint i [[thread_position_in_grid]]
#define BARRIER threadgroup_barrier(mem_flags::mem_threadgroup)

// run: x=iota:30 o=zeros:32 --threads 32
kernel void stored(device const float* x, device float* o, PLACE) {
  float twice = 2 * x[i];  // finds: stored out-of-bounds-read
  o[i] = sqrt(twice);      // finds: stored out-of-bounds-read
}

// run: x=iota:30 o=zeros:32 --threads 32
kernel void masked(device const float* x, device float* o, PLACE) {
  float value = x[i];  // finds: masked out-of-bounds-read dropped
  float size = value > 0 && value < 9 ? value : -value;
  o[i] = simd_sum(i < 30 ? size : 0);
}

// run: x=iota:30 o=zeros:32 --threads 32
kernel void branched_on(device const int* x, device int* o, PLACE) {
  int value = x[i];     // finds: branched_on out-of-bounds-read
  if (value) o[i] = 1;  // finds: branched_on out-of-bounds-read
}

// run: x=iota:30 o=zeros:32 --threads 32
kernel void chosen_by(device const int* x, device int* o, PLACE) {
  int value = x[i], count = 0;  // finds: chosen_by out-of-bounds-read
  if (value > 3) count++;
  o[i] = count;  // finds: chosen_by out-of-bounds-read
}

// run: x=iota:30 o=zeros:32 --threads 32
kernel void as_address(device const int* x, device int* o, PLACE) {
  int value = x[i] & 7;        // finds: as_address out-of-bounds-read
  o[i] = i ? x[value] * 0 : 0;  // finds: as_address out-of-bounds-read
}

// run: x=iota:31 o=zeros:1 --threads 32
kernel void shuffled(device const half* x, device half* o, PLACE) {
  half value = simd_shuffle(x[i], 31);  // finds: shuffled out-of-bounds-read
  if (i == 0) o[0] = value;             // finds: shuffled out-of-bounds-read
}

// run: x=iota:31 o=zeros:32 --threads 32
kernel void shuffled_away(device const float* x, device float* o, PLACE) {
  float value = x[i];  // finds: shuffled_away out-of-bounds-read dropped
  o[i] = simd_shuffle(value, 30) + simd_prefix_exclusive_sum(value);
}

// run: x=iota:31 o=zeros:32 --threads 32
kernel void through_threadgroup(device const float* x, device float* o, PLACE) {
  threadgroup float tile[32];
  tile[i] = x[i];  // finds: through_threadgroup out-of-bounds-read
  BARRIER;
  o[i] = tile[31 - i];  // finds: through_threadgroup out-of-bounds-read
}

// run: x=iota:63 o=zeros:32 --threads 32
kernel void other_component(device const float* x, device float* o, PLACE) {
  threadgroup float2 tile[32];
  tile[i] = float2(x[2 * i], x[2 * i + 1]);  // finds: other_component out-of-bounds-read dropped
  BARRIER;
  o[i] = tile[31 - i].x;
}

#define PRODUCT(left)                      \
  simdgroup_float8x8 product, ones(1);     \
  simdgroup_multiply(product, left, ones); \
  threadgroup float tile[64];              \
  simdgroup_store(product, tile);          \
  BARRIER

// run: x=iota:56 o=zeros:32 --threads 32
kernel void last_row_kept(device const float* x, device float* o, PLACE) {
  simdgroup_float8x8 left;
  simdgroup_load(left, x);  // finds: last_row_kept out-of-bounds-read
  PRODUCT(left);
  o[i] = tile[32 + i];  // finds: last_row_kept out-of-bounds-read
}

// run: x=iota:56 o=zeros:32 --threads 32
kernel void last_row_left(device const float* x, device float* o, PLACE) {
  simdgroup_float8x8 left;
  simdgroup_load(left, x);  // finds: last_row_left out-of-bounds-read dropped
  PRODUCT(left);
  o[i] = tile[24 + i];
}

// run: o=zeros:32 --threads 32
kernel void padding_loaded(device float* o, PLACE) {
  threadgroup float tile[40];
  tile[i] = i;
  BARRIER;
  float next = tile[i + 1];  // finds: padding_loaded uninitialized dropped
  o[i] = i < 31 ? next : 0;
}

// run: o=zeros:32 --threads 32
kernel void never_set(device float* o, PLACE) {
  float sum;  // finds: never_set uninitialized
  for (uint j = 0; j < i; j++) sum += j;
  o[i] = sum;  // finds: never_set uninitialized
}

// run: x=iota:32 o=zeros:32 --threads 32
kernel void element_never_set(device const int* x, device int* o, PLACE) {
  int counts[4];  // finds: element_never_set uninitialized
  for (int j = 0; j < 3; j++) counts[j] = j;
  o[i] = counts[x[i] & 3];  // finds: element_never_set uninitialized
}

// run: o=zeros:2 --threads 2
kernel void set_in_first_turn(device int* o, PLACE) {
  for (int turn = 0; turn < 2; turn++) {
    int value;  // finds: set_in_first_turn uninitialized
    if (turn == 0) value = 1;
    o[i] += value;  // finds: set_in_first_turn uninitialized
  }
}

// run: o=zeros:2 --threads 2
kernel void no_alpha(device float4* o, PLACE) {
  float4 colour;  // finds: no_alpha uninitialized
  colour.rgb = i;
  o[i] = colour;  // finds: no_alpha uninitialized
}

struct Mixed {
  char small;
  float3 place;
  int low : 3, high : 4;
  alignas(32) short last;
};

// run: o=zeros:2 --threads 2
kernel void padding_copied(device Mixed* o, PLACE) {
  Mixed made;
  made.small = made.low = made.high = made.last = 1;
  made.place = 2;
  threadgroup Mixed shared[2];
  shared[i] = made;
  o[i] = shared[i];
}

// run: o=zeros:2 --threads 2
kernel void member_forgotten(device Mixed* o, PLACE) {
  Mixed made;  // finds: member_forgotten uninitialized
  made.small = made.low = made.high = made.last = 1;
  o[i] = made;  // finds: member_forgotten uninitialized
}

// run: o=zeros:2 --threads 2
kernel void made_of_halves(device uint* o, PLACE) {
  union {
    ushort halves[2];
    uint whole;
  } word;
  word.halves[0] = word.halves[1] = i;
  o[i] = word.whole;
}

static float sign_of(float x) {
  if (x > 0) return 1;
  if (x < 0) return -1;
}  // finds: no_return uninitialized

// run: o=zeros:2 --threads 2
kernel void no_return(device float* o, PLACE) {
  o[i] = sign_of(i);  // finds: no_return uninitialized
}

static int last_of(thread int* values, int count) {
  return count > 1 ? last_of(values + 1, count - 1) : *values;  // finds: past_array out-of-bounds-read
}

// run: o=0 n=5 --threads 1
kernel void past_array(device int* o, constant int& n) {
  int values[4] = {1, 2, 3, 4};
  o[0] = last_of(values, n);  // finds: past_array out-of-bounds-read
}

// run: o=0 n=4 --threads 1
kernel void through_recursion(device int* o, constant int& n) {
  int values[4];  // finds: through_recursion uninitialized
  values[0] = 1;
  o[0] = last_of(values, n);  // finds: through_recursion uninitialized
}

// run: o=zeros:2 --threads 2
kernel void either_array(device int* o, PLACE) {
  int small[2] = {}, large[4] = {};
  thread int* chosen = i ? small : large;
  chosen[o[i] + 3] = 1;  // finds: either_array out-of-bounds-write
  o[i] = small[0] + large[0];
}

// run: o=0 --threads 1
kernel void unset_expectation(device atomic_int* o) {
  int old;  // finds: unset_expectation uninitialized
  atomic_compare_exchange_weak_explicit(o, &old, 1, memory_order_relaxed, memory_order_relaxed);
}

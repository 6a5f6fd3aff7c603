// Accesses outside an array, and ones that only come close.
#include <metal_stdlib>
using namespace metal;

// run: o=0 n=4 --threads 1
kernel void through_pointer(device float* o, constant uint& n) {
  float sums[4];
  thread float* p = sums;
  for (uint i = 0; i <= n; i++) *p++ = i;  // finds: through_pointer out-of-bounds-write
  o[0] = sums[n - 1];
}

struct Cursor {
  thread half2* at;
  half2 get(uint i) const { return at[i]; }  // finds: through_member out-of-bounds-read
};

// run: o=zeros:2 n=3 --threads 1
kernel void through_member(device half2* o, constant uint& n) {
  half2 pairs[3] = {};
  o[0] = Cursor{pairs}.get(n);
}

// run: o=0 --threads 1
kernel void constant_index(device int* o) {
  array<int, 2> pair = {o[0], 2};
  int last = 2;
  pair[last] = 5;  // finds: constant_index out-of-bounds-write
  o[0] = pair[0];
}

// run: o=zeros:4 n=3 --threads 1
kernel void wider_than_element(device float2* o, constant uint& n) {
  float row[4] = {1, 2, 3, 4};
  o[0] = *(thread packed_float2*)&row[n];  // finds: wider_than_element out-of-bounds-read
}

// run: o=zeros:64 --threads 64 --group-size 64
kernel void inner_index(device int* o, uint l [[thread_index_in_threadgroup]]) {
  threadgroup int tile[9][8];
  tile[l / 8][l % 8 + 1] = 1;  // finds: inner_index out-of-bounds-write
  threadgroup_barrier(mem_flags::mem_threadgroup);
  o[l] = tile[0][1];
}

// run: o=0 n=4 --threads 1
kernel void component(device int* o, constant uint& n) {
  int4 v = o[0];
  v[n] = 1;  // finds: component out-of-bounds-write
  o[0] = v.x;
}

struct Block {
  int scales[2];
  int rest[1];
};

// run: blocks=iota:6 o=0 n=2 --threads 1
kernel void member_array(device const int* blocks, device int* o, constant uint& n) {
  o[0] = ((device const Block*)blocks)->scales[n];  // finds: member_array out-of-bounds-read
}

// run: blocks=iota:6 o=0 n=3 --threads 1 --expect o=5
kernel void trailing_array(device const int* blocks, device int* o, constant uint& n) {
  o[0] = ((device const Block*)blocks)->rest[n];
}

constant int long_table[4] = {1, 2, 3, 4};
constant int short_table[2] = {5, 6};

// run: o=zeros:2 n=2 --threads 2
kernel void chosen_table(device int* o, constant uint& n, uint i [[thread_position_in_grid]]) {
  constant int* table = i ? &short_table[0] : &long_table[0];
  o[i] = table[n];  // finds: chosen_table out-of-bounds-read
}

// run: a=zeros:4 b=zeros:4 --threads 1
kernel void into_another_binding(device int* a, device int* b) {
  a[b - a] = 1;  // finds: into_another_binding out-of-bounds-write
}

// run: o=0 n=4 --threads 1 --expect o=10
kernel void end_pointer(device int* o, constant uint& n) {
  int values[4] = {1, 2, 3, 4};
  for (thread int* p = &values[n]; p != values; p--) o[0] += p[-1];
}

// run: x=zeros:60 o=zeros:64 --threads 32
kernel void matrix_past_end(device const float* x, device float* o) {
  simdgroup_float8x8 m;
  simdgroup_load(m, x, 8, 0, true);  // finds: matrix_past_end out-of-bounds-read
  simdgroup_store(m, o);
}

int depth(device int* o, uint n) {
  if (n == 0) return 0;
  o[n] = 1;  // finds: in_recursion out-of-bounds-write
  return depth(o, n - 1) + 1;
}

// run: o=zeros:4 n=4 --threads 1
kernel void in_recursion(device int* o, constant uint& n) { o[0] = depth(o, n); }

void count_into(thread int* numbers, int count) {
  for (int i = 0; i < count; i++) numbers[i] = i;  // finds: member_by_pointer out-of-bounds-write
}

// run: o=5 --threads 1
kernel void member_by_pointer(device int* o) {
  struct {
    int numbers[4], next;
  } both = {};
  count_into(both.numbers, *o);
  *o = both.next;
}

// Sharing through atomics and fences.
#include <metal_stdlib>
using namespace metal;

#define PLACE uint l [[thread_index_in_threadgroup]], uint g [[threadgroup_position_in_grid]]
#define FENCE atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst)
#define BARRIER threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup)
#define INCREMENT(counter) atomic_fetch_add_explicit(counter, 1, memory_order_relaxed)

// run: count=0 o=0 --groups 2 --group-size 64
kernel void write_after_fence(device atomic_int* count, device int* o, PLACE) {
  FENCE;
  int ticket = INCREMENT(count);
  if (l == 0) o[0] += ticket;  // finds: write_after_fence data-race
}

// run: o=0 --groups 2 --group-size 64
kernel void zeroed_by_one_group(device int* o, PLACE) {
  if (l == 0 && g == 0) o[0] = 0;  // finds: zeroed_by_one_group data-race
  BARRIER;
  INCREMENT((device atomic_int*)o);  // finds: zeroed_by_one_group data-race
}

// run: o=0 --groups 2 --group-size 1
kernel void equal_then_different(device int* o, PLACE) {
  o[0] = 1;              // finds: equal_then_different data-race
  if (g == 1) o[0] = 2;  // finds: equal_then_different data-race
}

// run: count=0 parts=zeros:192 o=zeros:64 --groups 3 --group-size 64
kernel void last_group_sums(device atomic_int* count, device int* parts, device int* o, PLACE) {
  threadgroup bool is_last;
  parts[64 * g + l] = l;
  FENCE;
  BARRIER;
  if (l == 0) is_last = INCREMENT(count) == 2;
  BARRIER;
  FENCE;
  if (is_last) o[l] = parts[l] + parts[64 + l] + parts[128 + l];
}

// run: count=0 parts=zeros:128 o=0 --groups 2 --group-size 64
kernel void one_thread_fences(device atomic_int* count, device int* parts, device int* o, PLACE) {
  parts[64 * g + l] = l;
  BARRIER;
  if (l != 0) return;
  FENCE;
  if (INCREMENT(count) != 1) return;
  FENCE;
  o[0] = parts[63];
}

#define PUBLISH(flag) atomic_store_explicit(flag, 1, memory_order_relaxed)
#define IS_SET(flag) atomic_load_explicit(flag, memory_order_relaxed)

// run: flags=zeros:3 o=0 --groups 3 --group-size 1
kernel void handed_on(device atomic_int* flags, device int* o, PLACE) {
  if (g && !IS_SET(flags + g - 1)) return;
  FENCE;
  if (g != 1) o[0]++;
  FENCE;
  PUBLISH(flags + g);
}

// run: flags=0,1 o=0 --groups 2 --group-size 1
kernel void other_atomic(device atomic_int* flags, device int* o, PLACE) {
  if (g && !IS_SET(flags + 1)) return;
  FENCE;
  o[0]++;  // finds: other_atomic data-race
  FENCE;
  PUBLISH(flags);
}

// run: flag=0 o=zeros:3 --groups 2 --group-size 1
kernel void flag_ignored(device atomic_int* flag, device int* o, PLACE) {
  o[1 + g] = IS_SET(flag);
  FENCE;
  o[0]++;  // finds: flag_ignored data-race
  FENCE;
  PUBLISH(flag);
}

// run: flag=0 o=0 --groups 2 --group-size 1
kernel void other_memory(device atomic_int* flag, device int* o, PLACE) {
  if (g && !IS_SET(flag)) return;
  FENCE;
  o[0]++;  // finds: other_memory data-race
  atomic_thread_fence(mem_flags::mem_threadgroup, memory_order_seq_cst);
  PUBLISH(flag);
}

// run: flag=0 o=0 --groups 2 --group-size 1
kernel void never_acquired(device atomic_int* flag, device int* o, PLACE) {
  if (g && !IS_SET(flag)) return;
  o[0]++;  // finds: never_acquired non-portable
  FENCE;
  PUBLISH(flag);
}

// run: x=zeros:2 o=0 --groups 2 --group-size 1 --sanitize-level const-write:off
kernel void read_while_const(device const int* x, device int* o, PLACE) {
  if (g == 0) o[0] = x[1];              // finds: read_while_const data-race
  if (g == 1) ((device int*)x)[1] = 5;  // finds: read_while_const data-race
}

// run: count=0 parts=zeros:128 o=0 --groups 2 --group-size 64
kernel void no_barrier(device atomic_int* count, device int* parts, device int* o, PLACE) {
  parts[64 * g + l] = l;  // finds: no_barrier data-race
  FENCE;
  if (l == 0 && INCREMENT(count) == 1) o[0] = parts[63];  // finds: no_barrier data-race
}

// run: lock=0 o=0 --groups 2 --group-size 64 --expect o=128
kernel void under_lock(device atomic_int* lock, device int* o) {
  for (bool is_done = false; !is_done;) {
    if (atomic_exchange_explicit(lock, 1, memory_order_relaxed)) continue;
    FENCE;
    o[0]++;
    FENCE;
    atomic_store_explicit(lock, 0, memory_order_relaxed);
    is_done = true;
  }
}

// run: o=zeros:64 --threads 64 --group-size 64
kernel void early_total(device int* o, PLACE) {
  threadgroup atomic_int total;
  if (l == 0) atomic_store_explicit(&total, 0, memory_order_relaxed);
  BARRIER;
  INCREMENT(&total);                                          // finds: early_total non-portable
  o[l] = atomic_load_explicit(&total, memory_order_relaxed);  // finds: early_total non-portable
}

// run: --threads 64 --group-size 64
kernel void exchange_loop(PLACE) {
  threadgroup atomic_uint product;
  if (l == 0) atomic_store_explicit(&product, 1, memory_order_relaxed);
  BARRIER;
  uint old = atomic_load_explicit(&product, memory_order_relaxed);
  while (!atomic_compare_exchange_weak_explicit(&product, &old, 3 * old, memory_order_relaxed,
                                                memory_order_relaxed)) {
  }
}

// run: count=0 o=0 --groups 2 --group-size 1
kernel void read_after_own_atomic(device atomic_int* count, device int* o, PLACE) {
  INCREMENT(count);                     // finds: read_after_own_atomic data-race
  if (g == 1) *o = *(device int*)count;  // finds: read_after_own_atomic data-race
}

// run: count=0 --groups 2 --group-size 64
kernel void reset_after_own_group(device atomic_int* count, PLACE) {
  INCREMENT(count);  // finds: reset_after_own_group data-race
  BARRIER;
  if (g == 1 && l == 0) *(device int*)count = 0;  // finds: reset_after_own_group data-race
}

// run: count=0 --groups 3 --group-size 1
kernel void reset_by_last_group(device atomic_int* count) {
  if (INCREMENT(count) == 2) *(device int*)count = 0;
}

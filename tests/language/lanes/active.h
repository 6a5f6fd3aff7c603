// Each test says which lanes should be active at some points. A point's slot counts the times that
// a lane reached it and saw exactly those lanes, so the expected number is how often it is reached.
#include <metal_stdlib>
using namespace metal;

#define ACTIVE uint(ulong(simd_active_threads_mask()))
#define COUNT(slot, holds) atomic_fetch_add_explicit(o + (slot), uint(holds), memory_order_relaxed)
#define EXPECT(slot, lanes) COUNT(slot, ACTIVE == uint(lanes))

constant uint ALL = 0xffffffff;
constant uint ODD = 0xaaaaaaaa;
constant uint EVEN = 0x55555555;

uint below(uint lane) { return uint((1ul << lane) - 1); }

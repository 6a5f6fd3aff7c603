// Loads and stores give the right bytes at any address, whatever the host can see of the offset.
// RUN: loads o=zeros:2 bytes=iota:128 skip=0 --threads 1 --expect o=9,0
// RUN: loads o=zeros:2 bytes=iota:128 skip=1 --threads 1 --expect o=9,0
// RUN: loads o=zeros:2 bytes=iota:128 skip=2 --threads 1 --expect o=9,0
// RUN: loads o=zeros:2 bytes=iota:128 skip=12 --threads 1 --expect o=9,0
// RUN: stores o=0 bytes=zeros:1100 --threads 32 --expect o=32
#include "../syntax/check.h"

struct Block {
  uint head;
  ulong tail;
};

// The word at an offset where each byte holds its own.
uint word(uint at) { return 0x03020100 + at * 0x01010101; }

kernel void loads(device int* o, device const uchar* bytes, constant uint& skip) {
  device const uchar* at = bytes + skip;
  CHECK(*(device const ushort*)at == ushort(word(skip)));
  CHECK(*(device const uint*)at == word(skip));
  CHECK(*(device const ulong*)at == (ulong(word(skip + 4)) << 32 | word(skip)));
  uint4 expected = uint4(word(skip), word(skip + 4), word(skip + 8), word(skip + 12));
  CHECK(all(*(device const uint4*)at == expected));
  CHECK(all(as_type<uint2>(*(device const half4*)at) == expected.xy));
  Block block = *(device const Block*)at;
  CHECK(block.head == expected.x && uint(block.tail) == expected.z);
  CHECK(all(*(device const uint4*)(bytes + bytes[skip]) == expected));

  threadgroup uchar shared[64];
  uchar own[64];
  for (uint i = 0; i < 64; i++) shared[i] = own[i] = bytes[i];
  CHECK(all(*(threadgroup uint4*)(shared + skip) == expected));
  CHECK(all(*(thread uint4*)(own + skip) == expected));
}

kernel void stores(device atomic_uint* o, device uchar* bytes,
                   uint lane [[thread_index_in_simdgroup]]) {
  threadgroup uchar shared[1100];
  uint at = 33 * lane + 1;
  uint4 value = uint4(word(lane), word(lane + 4), word(lane + 8), word(lane + 12));
  *(device uint4*)(bytes + at) = value;
  *(threadgroup uint4*)(shared + at) = value;
  *(device ulong*)(bytes + at + 16) = ulong(word(lane + 20)) << 32 | word(lane + 16);
  threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
  bool is_right = bytes[at - 1] == 0 && bytes[at + 24] == 0;
  for (uint i = 0; i < 24; i++) is_right &= bytes[at + i] == lane + i;
  for (uint i = 0; i < 16; i++) is_right &= shared[at + i] == lane + i;
  atomic_fetch_add_explicit(o, uint(is_right), memory_order_relaxed);
}

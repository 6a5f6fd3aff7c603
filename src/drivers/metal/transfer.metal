// Fills and copies that Metal's blit commands cannot do. Each thread writes one aligned word of the
// target, or the part of it that lies in the range.
#include <metal_stdlib>
using namespace metal;

struct Transfer {
  uint begin;  // The range, in bytes of `target`.
  uint end;
  uint value;  // A fill's word, or the byte of `source` at which a copy begins.
};

static void store(device uchar* target, constant Transfer& transfer, uint first, uint word) {
  if (first >= transfer.begin && first + 4 <= transfer.end) {
    *(device uint*)(target + first) = word;
    return;
  }
  for (uint at = max(first, transfer.begin); at < min(first + 4, transfer.end); ++at) {
    target[at] = uchar(word >> 8 * (at - first));
  }
}

kernel void fill_bytes(constant Transfer& transfer [[buffer(0)]],
                       device uchar* target [[buffer(1)]], uint index [[thread_position_in_grid]]) {
  store(target, transfer, 4 * index, transfer.value);
}

kernel void copy_bytes(constant Transfer& transfer [[buffer(0)]],
                       device uchar* target [[buffer(1)]], device const uchar* source [[buffer(2)]],
                       uint index [[thread_position_in_grid]]) {
  uint first = 4 * index;
  uint word = 0;
  for (uint at = max(first, transfer.begin); at < min(first + 4, transfer.end); ++at) {
    word |= uint(source[at - transfer.begin + transfer.value]) << 8 * (at - first);
  }
  store(target, transfer, first, word);
}

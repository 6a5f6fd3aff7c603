// Kernels that go wrong when `mode` says so, and otherwise write 7.
#include <metal_stdlib>
using namespace metal;

kernel void misbehave(device volatile uint* words, constant uint& mode) {
  if (mode == 1) words[ulong(words[1]) << 42] = 1;
  if (mode == 2) __builtin_trap();
  if (mode == 3) words[0] = 3;
  while (mode == 3 && words[1] != 0) {
  }
  words[0] = 7;
}

kernel void speak(device uint* words, constant uint& mode) {
  os_log_default.log("mode %u", mode);
  words[0] = 7;
}

uint descend(device volatile uint* words, uint depth) {
  volatile uint frame[64];
  frame[depth % 64] = depth;
  uint below = words[1] != 0 ? descend(words, depth + 1) : 0;
  return below + frame[depth % 64];
}

kernel void overflow(device volatile uint* words, constant uint& mode) {
  words[0] = mode ? descend(words, 0) : 7;
}

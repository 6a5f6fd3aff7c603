#version 450
// Integer functions, control flow, arrays, structs, workgroup memory and atomics.
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { ivec4 inputs[]; };
layout(binding = 1) buffer Rows { ivec4 rows[][64]; };

struct Walk { int steps; int peaks[3]; };
shared int totals[32];
shared uint largest;
const int primes[5] = int[](2, 3, 5, 7, 11);

void advance(inout Walk walk, int value) {
  switch (value & 3) {
    case 0: walk.peaks[0] += value;
    case 1: walk.peaks[1] ^= value; break;
    default: walk.peaks[2] = max(walk.peaks[2], value);
  }
  ++walk.steps;
}

void main() {
  uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationIndex, row = 1;
  ivec4 a = inputs[i];
  uint carry, high, low, sum = uaddCarry(uint(a.x), uint(a.y), carry);
  umulExtended(uint(a.z), uint(a.w), high, low);
  rows[row++][i] = ivec4(sum, carry, high, low);
  rows[row++][i] = ivec4(bitCount(a.x), findLSB(a.y), findMSB(a.z), bitfieldReverse(a.w));
  rows[row++][i] = ivec4(bitfieldExtract(a.x, 5, 9), bitfieldInsert(a.y, a.z, 3, 11), a.z >> 7, uint(a.w) >> 7);
  rows[row++][i] = ivec4(a.x / primes[i % 5], (a.y & 0xffff) % primes[i % 5], sign(a.z), a.w * a.x);

  Walk walk = Walk(0, int[](0, 0, 0));
  for (int n = (a.x & 63) + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
    if (n % 7 == 0) continue;
    advance(walk, n);
    if (walk.steps > 40) break;
  }
  rows[row++][i] = ivec4(walk.steps, walk.peaks[0], walk.peaks[1], walk.peaks[2]);

  if (local == 0) largest = 0;
  totals[local] = a.y >> 8;
  barrier();
  atomicMax(largest, uint(a.z));
  for (uint stride = 16; stride > 0; stride /= 2) {
    if (local < stride) totals[local] += totals[local + stride];
    barrier();
  }
  rows[row++][i] = ivec4(totals[0], largest, gl_WorkGroupID.x, gl_NumWorkGroups.x);
  atomicAdd(rows[0][0].x, a.x);
  atomicMin(rows[0][1].x, a.y);
  atomicXor(rows[0][2].x, a.z);
}

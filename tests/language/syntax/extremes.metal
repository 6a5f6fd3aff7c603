// Integer arithmetic that CUDA 13.0's assembler gets wrong unless it is stopped.
// RUN: negated x=-9,-7,3,8 s=-9,-7,3,8 o=zeros:6 --threads 1 --expect o=7,9,-8,7,9,-8
// RUN: compared x=300,255,7,-4,-2,0 o=zeros:9 --threads 1 --expect o=1,1,0,0,0,1,0,1,0
// RUN: wrapped s=-32768 x=-2147483648,-1146589705,1 o=zeros:6 --threads 1 \
//   --expect o=-32768,-32768,-16384,-2147483647,1,573294853
// RUN: folded s=-32768 x=-9,-7,3,-1146589705 o=zeros:11 --threads 1 \
//   --expect o=7,7,7,573294853,-32768,-32768,-7,0,0,2,12
// RUN: borrowed x=2147483648,10 c=0,4294967296 o=zeros:2 --threads 2 --expect o=5,-4294967291
//
// A debug build goes without the passes that stop it, since it is not optimised.
// RUN: negated x=-9,-7,3,8 s=-9,-7,3,8 o=zeros:6 --threads 1 --debug --expect o=7,9,-8,7,9,-8
// RUN: compared x=300,255,7,-4,-2,0 o=zeros:9 --threads 1 --debug --expect o=1,1,0,0,0,1,0,1,0
// RUN: wrapped s=-32768 x=-2147483648,-1146589705,1 o=zeros:6 --threads 1 --debug \
//   --expect o=-32768,-32768,-16384,-2147483647,1,573294853
#include <metal_stdlib>
using namespace metal;

template <class T>
void negate(device const volatile T* x, device int* o) {
  o[0] = max(max(T(x[0]), T(-x[1])), T(x[2]));
  T first = x[0];
  o[1] = max(max(first, T(-first)), T(x[3]));
  o[2] = min(min(T(x[2]), T(-x[3])), T(x[1]));
}

kernel void negated(device const int* x, device const short* s, device int* o) {
  negate(x, o);
  negate(s, o + 3);
}

uchar narrow(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }

kernel void compared(device const volatile int* x, device int* o) {
  for (int i = 0; i < 4; i++) o[i] = narrow(x[i]) == 255;
  for (int i = 0; i < 2; i++) {
    int bound = x[4 + i];
    o[4 + i] = max(min(int(x[2]), bound), 0) == bound;
    bound = x[4 + i];
    o[6 + i] = max(max(int(x[3]), bound), 0) == bound;
  }
  o[8] = max(min(int(x[0]), 255), 0) != 255;
}

kernel void wrapped(device const volatile short* s, device const volatile int* x, device int* o) {
  o[0] = short(-s[0]);
  o[1] = abs(short(s[0]));
  o[2] = short(-s[0]) >> 1;
  o[3] = addsat(int(x[2]), abs(int(x[0])));
  o[4] = min(abs(long(ulong(x[0]) << 32)), 0l) != 0;
  o[5] = hadd(1, -x[1]);
}

// Only the assembler folds these conversions, and so only it simplifies what follows them.
kernel void folded(device const volatile short* s, device const volatile int* x, device int* o) {
  int zero = int(0.5f), minus_one = int(-1.0f);
  o[0] = max(max(int(x[0]), zero - x[1]), int(x[2]));
  o[1] = max(max(int(x[0]), minus_one * x[1]), int(x[2]));
  o[2] = max(max(int(x[0]), mulhi(0, int(x[2])) - x[1]), int(x[2]));
  o[3] = hadd(1, zero - x[3]);
  o[4] = short(short(zero) - s[0]);
  o[5] = short(short(minus_one) * s[0]);
  o[6] = max(max(int(x[0]), int(-128.0f) / (zero + 1)), int(x[1]));
  o[7] = min(uchar(s[0]), uchar(int(255.0f))) == uchar(minus_one);
  o[8] = max(short(x[2]), short(minus_one)) == -1;
  uint five = uint(int(65535.0f)) % 10;
  o[9] = min(five - uint(x[2]), uint(x[0]));
  o[10] = max(int(five) - x[1], int(x[2]));
}

kernel void borrowed(device const volatile uint* x, device const ulong* c, device long* o,
                     uint i [[thread_position_in_grid]]) {
  o[i] = ulong(mulhi(uint(x[0]), uint(x[1]))) - c[i];
}

// RUN: narrow s=-128,256,0,-1 o=zeros:5 --threads 1 --expect o=0,1,-128,1,0
kernel void narrow(device const volatile short* s, device int* o) {
  o[0] = max(short(char(-char(s[0]))), short(-s[2]));
  short x = s[1];
  o[1] = short(-128 * x) < short(x << 4);
  o[2] = min(short(addsat(char(s[2]), char(-char(s[0])))), short(s[2]));
  o[3] = short(addsat(uchar(s[3]), max(uchar(s[0]), uchar(s[2])))) == 255;
  o[4] = subsat(uchar(s[0]), uchar(s[3]));
}

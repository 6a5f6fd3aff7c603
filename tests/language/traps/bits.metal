// Reading memory as another type. There is no using-directive here, on purpose.
// RUN: traps casts=zeros:4 puns=zeros:2 unaligned=zeros:1 f=1,2,3,4 k=0 b=iota:8 --threads 1 \
//   --math safe --expect casts=0xC0003C00,0x3F,0x40400000,0x40000000 \
//   --expect puns=2,0x3C000000 --expect unaligned=0x04030201
#include <metal_stdlib>

// as_type is global, and compares only sizes.
void t10(device uint* o, constant float4& f) {
  o[0] = as_type<uint>(half2(1.0h, -2.0h));
  o[1] = as_type<uchar4>(f.x).w;
  o[2] = as_type<uint>(as_type<float3>(f).z);
  o[3] = uint(as_type<ulong>(f.xy) >> 32);
}

uint poke(thread uint* w, thread ushort* s) {
  *w = 1;
  *s = 2;
  return *w;
}

// Casts and unions pun.
void t11(device uint* o, constant uint& k) {
  uint w[2] = {0, 0};
  o[0] = poke(w, (thread ushort*)w + k);
  union {
    uint i;
    half h[2];
  } u;
  u.i = 0;
  u.h[1] = 1.0h;
  o[1] = u.i;
}

// A packed vector can lie at any multiple of its scalar.
void t37(device uint* o, device const uchar* b) {
  uchar4 v = *(device const packed_uchar4*)(b + 1);
  o[0] = as_type<uint>(v);
}

kernel void traps(device uint* casts, device uint* puns, device uint* unaligned, constant float4& f,
                  constant uint& k, device const uchar* b) {
  t10(casts, f);
  t11(puns, k);
  t37(unaligned, b);
}

// RUN: low_bytes x=1.00393855572 h=1.0048828125 bytes=zeros:2 shorts=0 --threads 1 \
//      --expect bytes=15,5 --expect shorts=33039
kernel void low_bytes(constant float& x, constant half& h, device uchar* bytes,
                      device ushort* shorts) {
  bytes[0] = as_type<uint>(x + x);
  bytes[1] = as_type<ushort>(h + h);
  shorts[0] = as_type<uint>(x * 4);
}

// Apple wants every program-scope variable in the constant space, constexpr or not
// (AdaptiveCpp/AdaptiveCpp#864).
// RUN: k o=zeros:4 --threads 1
// ERROR: constant
#include <metal_stdlib>
using namespace metal;

struct Table { int at[4]; };
constexpr Table primes = {{2, 3, 5, 7}};
kernel void k(device int* o) { o[0] = primes.at[o[1]]; }

// A function with no body is named at its call, in the words of the source.
// RUN: k o=zeros:4 --threads 1
// ERROR: 'elsewhere'
#include <metal_stdlib>
using namespace metal;

int elsewhere(int x);
kernel void k(device int* o) { o[0] = elsewhere(o[1]); }

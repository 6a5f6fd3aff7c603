// A kernel that uses no tensor runs in a file that includes their header, as in uzu.
// RUN: k o=1 --threads 1 --expect o=2
#include <metal_stdlib>
using namespace metal;

#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>

kernel void k(device int* o) { o[0] += 1; }

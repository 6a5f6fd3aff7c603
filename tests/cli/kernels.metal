// Kernels for the tests of running, reflecting and compiling.
#include <metal_stdlib>
using namespace metal;

constant int STEP [[function_constant(3)]];

struct Scale {
  char tag;
  float3 by;
};

kernel void add(device int* o, device const int* x, uint i [[thread_position_in_grid]]) {
  o[i] = x[i] + STEP;
}

kernel void reverse(device float* o [[buffer(2)]], constant Scale& scale [[buffer(5)]],
                    threadgroup float* stage [[threadgroup(1)]],
                    uint i [[thread_index_in_threadgroup]], uint n [[threads_per_threadgroup]],
                    uint group [[threadgroup_position_in_grid]]) {
  stage[i] = o[group * n + i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  o[group * n + i] = stage[n - 1 - i] * scale.by.z;
}

kernel void spin(device volatile int* flag) {
  os_log_default.log_info("flag is %d", flag[1]);
  while (flag[0] == 0) {
  }
}

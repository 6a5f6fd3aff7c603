// RUN: k x=3 --threads 1
// STDERR: x = 3, 1.50, [1,2,3], text
// RUN: k x=-3 --threads 1
// ERROR: reports.metal:9: assertion failed in kernel 'k': x >= 0
#include <metal_stdlib>
constant metal::os_log logger("com.example", "test");

kernel void k(constant int& x) {
  assert(x >= 0);
  logger.log_info("x = %d, %.2f, [%v3hlu], %s", x, half(x) / 2, uint3(1, 2, x), "text");
}

// RUN: too_long --threads 1
// STDERR: xx [the rest did not fit]
#define EIGHT(text) text text text text text text text text
kernel void too_long() { logger.log(EIGHT(EIGHT(EIGHT("x")))); }

// CHECK(condition) counts itself in o[0], and puts the line of the first that fails in o[1].
#pragma once

#include <metal_stdlib>
using namespace metal;

#define CHECK(...)                                    \
  do {                                                \
    if (!(__VA_ARGS__) && o[1] == 0) o[1] = __LINE__; \
    o[0]++;                                           \
  } while (0)

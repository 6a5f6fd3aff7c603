// The macros that every source sees. The library reads them too, to list a source's kernels.
#pragma once

#include "constants.h"

#define __METAL__ 1
#define __METAL_VERSION__ 320
#define __METAL_MACOS__ 1
#define __APPLE__ 1
#define __AIR64__ 1

#define __HAVE_BFLOAT__ 1
#define __HAVE_ATOMIC_FLOAT__ 1
#define __HAVE_ATOMIC_ULONG__ 1
#define __HAVE_ATOMIC_ULONG_MIN_MAX__ 1
#define __HAVE_MEDIAN3__ 1
#define __HAVE_QUADGROUP__ 1
#define __HAVE_SIMDGROUP__ 1
#define __HAVE_SIMDGROUP_MATRIX__ 1

// Macros of Apple's headers that projects use.
#define METAL_FUNC inline __attribute__((__always_inline__))
#define METAL_INTERNAL static inline __attribute__((__always_inline__))
#define NULL nullptr

// The last argument of the private __metal_ math builtins.
#define __METAL_FAST_MATH__ true
#define __METAL_PRECISE_MATH__ false
#define __METAL_MAYBE_FAST_MATH__ __metal_fast_math()

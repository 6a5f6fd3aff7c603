// The root of the library for NVIDIA GPUs. The driver's prologue defines `::__galvan_arch` (75 for
// sm_75) and `::__galvan_variant`; src/drivers/cuda/abi.h is the host's side of these files.
#pragma once

// clang-format off
#include "arithmetic.h"
#include "../core/library.h"
#include "launch.h"
#include "threadgroup.h"
#include "active.h"
#include "lanes.h"
#include "matrix.h"
#include "report.h"
#include "../glue/library.h"
#include "entry.h"
// clang-format on

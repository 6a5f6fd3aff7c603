// Galvan runs Metal compute kernels on Apple GPUs, NVIDIA GPUs and CPUs. This header includes all
// of the interface but galvan/backend.h. galvan/base.h has the conventions.
#ifndef GALVAN_GALVAN_H
#define GALVAN_GALVAN_H

#include "galvan/allocator.h"
#include "galvan/base.h"
#include "galvan/buffer.h"
#include "galvan/cache.h"
#include "galvan/command_buffer.h"
#include "galvan/compiler.h"
#include "galvan/device.h"
#include "galvan/dispatch.h"
#include "galvan/driver.h"
#include "galvan/executable.h"
#include "galvan/family.h"
#include "galvan/format.h"
#include "galvan/interrupt.h"
#include "galvan/kernel.h"
#include "galvan/library.h"
#include "galvan/native.h"
#include "galvan/ops.h"
#include "galvan/os.h"
#include "galvan/queue.h"
#include "galvan/reflection.h"
#include "galvan/registry.h"
#include "galvan/sampler.h"
#include "galvan/sanitizer.h"
#include "galvan/sdk.h"
#include "galvan/semaphore.h"
#include "galvan/status.h"
#include "galvan/target_env.h"
#include "galvan/texture.h"
#include "galvan/trace.h"

#endif  // GALVAN_GALVAN_H

// Mach's pages and clock.
#ifndef GALVAN_SDK_MACH_H
#define GALVAN_SDK_MACH_H

#include <galvan_sdk.h>

typedef int kern_return_t;
typedef unsigned mach_port_t, vm_map_t, task_t, task_id_token_t;
typedef uintptr_t vm_address_t, vm_size_t, vm_offset_t;

enum { KERN_SUCCESS = 0, KERN_NO_SPACE = 3, KERN_INVALID_ARGUMENT = 4, VM_FLAGS_ANYWHERE = 1 };

#define mach_task_self() ((mach_port_t)1)

GALVAN_SDK_API vm_size_t vm_page_size;

// `flags` must have VM_FLAGS_ANYWHERE.
GALVAN_SDK_API kern_return_t vm_allocate(vm_map_t task, vm_address_t* address, vm_size_t size,
                                         int flags);
GALVAN_SDK_API kern_return_t vm_deallocate(vm_map_t task, vm_address_t address, vm_size_t size);

typedef struct mach_timebase_info {
  uint32_t numer, denom;
} mach_timebase_info_data_t, *mach_timebase_info_t;

GALVAN_SDK_API uint64_t mach_absolute_time(void);
GALVAN_SDK_API kern_return_t mach_timebase_info(mach_timebase_info_t info);

#endif  // GALVAN_SDK_MACH_H

// The calls of Mach and sysctl that hosts make for pages, time and the machine's size.
#include <sys/mman.h>
#include <sys/sysctl.h>

#include "runtime/runtime.h"

vm_size_t vm_page_size;

__attribute__((constructor(101))) static void find_page_size(void) {
  vm_page_size = (vm_size_t)sysconf(_SC_PAGESIZE);
}

kern_return_t vm_allocate(vm_map_t task, vm_address_t* address, vm_size_t size, int flags) {
  if (task != mach_task_self() || !(flags & VM_FLAGS_ANYWHERE)) return KERN_INVALID_ARGUMENT;
  void* pages =
      size ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0)
           : NULL;
  if (pages == MAP_FAILED) return KERN_NO_SPACE;
  *address = (vm_address_t)pages;
  return KERN_SUCCESS;
}

kern_return_t vm_deallocate(vm_map_t task, vm_address_t address, vm_size_t size) {
  if (task != mach_task_self()) return KERN_INVALID_ARGUMENT;
  return !size || munmap((void*)address, size) == 0 ? KERN_SUCCESS : KERN_INVALID_ARGUMENT;
}

uint64_t mach_absolute_time(void) { return sdk_now_ns(); }

kern_return_t mach_timebase_info(mach_timebase_info_t info) {
  *info = (mach_timebase_info_data_t){1, 1};
  return KERN_SUCCESS;
}

CFTimeInterval CACurrentMediaTime(void) { return (double)sdk_now_ns() * 1e-9; }

int sysctlbyname(const char* name, void* value, size_t* size, void* new_value, size_t new_size) {
  uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * vm_page_size;
  int32_t cores = (int32_t)sysconf(_SC_NPROCESSORS_ONLN);
  const struct {
    const char* name;
    const void* value;
    size_t size;
  } facts[] = {
      {"hw.memsize", &memory, 8},
      {"hw.pagesize", &vm_page_size, 8},
      {"hw.ncpu", &cores, 4},
      {"hw.logicalcpu", &cores, 4},
      {"hw.physicalcpu", &cores, 4},
      {"kern.osproductversion", SDK_MACOS_VERSION, sizeof SDK_MACOS_VERSION},
  };
  errno = new_value || new_size ? EPERM : ENOENT;
  for (size_t i = 0; errno == ENOENT && i < SDK_COUNT(facts); i++) {
    if (strcmp(name, facts[i].name) != 0) continue;
    errno = ENOMEM;
    if (value && *size < facts[i].size) break;
    if (value) memcpy(value, facts[i].value, facts[i].size);
    *size = facts[i].size;
    return 0;
  }
  return -1;
}

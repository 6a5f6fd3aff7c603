#include "server/bridge.h"

#include <lld/Common/Driver.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include <new>
#include <string>

LLD_HAS_DRIVER(elf)
LLD_HAS_DRIVER(macho)

void gv_bridge_on_exhaustion(void (*handler)(void)) {
  std::set_new_handler(handler);
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { std::get_new_handler()(); });
}

void gv_bridge_skip_target(void) {}

galvan_status_t gv_bridge_link(bool is_mach_o, const char* const* arguments, size_t count) {
  std::string log;
  llvm::raw_string_ostream stream(log);
  auto* link = is_mach_o ? lld::macho::link : lld::elf::link;
  if (link({arguments, count}, stream, stream, /*exitEarly=*/false, /*disableOutput=*/false)) {
    return nullptr;
  }
  return galvan_status_create(GALVAN_INTERNAL, "the kernel could not be linked: %s", log.c_str());
}

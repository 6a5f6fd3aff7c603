#include "facts/versions.h"

#include <string.h>

#include "base/memory.h"
#include "base/status.h"

#define VERSION(number) "#undef __METAL_VERSION__\n#define __METAL_VERSION__ " #number "\n"
#define TENSORS "#define __HAVE_TENSOR__ 1\n"

static const struct {
  galvan_std_t std;
  const char *name, *macros;
} versions[] = {
    {GALVAN_STD_METAL_3_0, "metal3.0", VERSION(300) "#undef __HAVE_BFLOAT__\n"},
    {GALVAN_STD_METAL_3_1, "metal3.1", VERSION(310)},
    {GALVAN_STD_METAL_3_2, "metal3.2", ""},
    {GALVAN_STD_METAL_4_0, "metal4.0", VERSION(400) TENSORS},
    {GALVAN_STD_METAL_4_1, "metal4.1", VERSION(410) TENSORS},
};

const char* gv_std_name(galvan_std_t std) {
  for (size_t i = 0; i < GV_COUNT(versions); i++) {
    if (versions[i].std == std) return versions[i].name;
  }
  return NULL;
}

const char* gv_std_macros(galvan_std_t std) {
  for (size_t i = 0; i < GV_COUNT(versions); i++) {
    if (versions[i].std == std) return versions[i].macros;
  }
  return "";
}

galvan_status_t galvan_std_find(const char* name, galvan_std_t* out_std) {
  GV_REQUIRE(name);
  GV_REQUIRE(out_std);
  for (size_t i = 0; i < GV_COUNT(versions); i++) {
    if (strcmp(versions[i].name, name) != 0) continue;
    *out_std = versions[i].std;
    return NULL;
  }
  return galvan_status_create(GALVAN_NOT_FOUND,
                              "no language version named '%.40s'; available: metal3.0, metal3.1, "
                              "metal3.2, metal4.0, metal4.1",
                              name);
}

#include "drivers/cpu/arch.h"

#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#else
#error "the cpu driver needs x86-64 or arm64"
#endif

enum { X86_V1, X86_V2, X86_V3, X86_V4, ARM_V8, ARM_V8_2, LEVEL_COUNT };

// clang-format off
#define LEVELS(prefix, x86, arm)                             \
  {prefix "x86-64", x86, "x86-64", "", 1},                   \
  {prefix "x86-64-v2", x86, "x86-64-v2", "", 2},             \
  {prefix "x86-64-v3", x86, "x86-64-v3", "", 3},             \
  {prefix "x86-64-v4", x86, "x86-64-v4", "", 4},             \
  {prefix "armv8-a", arm, "generic", "+neon", 1},            \
  {prefix "armv8.2-a", arm, "generic", "+neon,+v8.2a,+fullfp16", 2}
// clang-format on

// A binary for one system does not load on the other, but the compiler can build for either.
static const gv_cpu_arch_t archs[] = {
    LEVELS("", "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"),
    LEVELS("macos-", "x86_64-apple-macosx11", "arm64-apple-macosx11"),
};

#ifdef __APPLE__
#define SYSTEM "macos-"
static const gv_cpu_arch_t* const levels = archs + LEVEL_COUNT;
#else
#define SYSTEM ""
static const gv_cpu_arch_t* const levels = archs;
#endif

#if defined(__x86_64__)

typedef struct features_t {
  uint32_t model;
  uint32_t basic;       // Leaf 1, ecx.
  uint32_t extended;    // Leaf 0x80000001, ecx.
  uint32_t structured;  // Leaf 7, ebx.
  uint32_t saved;       // XCR0: the registers that the system preserves.
  uint32_t others[4];
} features_t;

// What each level from the second adds, as the x86-64 psABI defines them.
static const features_t level_features[] = {
    [X86_V2] = {.basic = 0x00982201, .extended = 0x01},
    [X86_V3] = {.basic = 0x38401000, .extended = 0x20, .structured = 0x128, .saved = 0x06},
    [X86_V4] = {.structured = 0xd0030000, .saved = 0xe0},
};

static features_t read_features(void) {
  enum { OSXSAVE = 1 << 27 };
  features_t features = {0};
  unsigned unused[3];
  __get_cpuid(1, &features.model, &unused[0], &features.basic, &unused[1]);
  __get_cpuid(0x80000001, &unused[0], &unused[1], &features.extended, &unused[2]);
  __get_cpuid_count(7, 0, &unused[0], &features.structured, &features.others[0],
                    &features.others[1]);
  __get_cpuid_count(7, 1, &features.others[2], &unused[0], &unused[1], &features.others[3]);
  if (features.basic & OSXSAVE) __asm__("xgetbv" : "=a"(features.saved), "=d"(unused[0]) : "c"(0));
  return features;
}

static bool has_all(const features_t* features, const features_t* needed) {
  return !((needed->basic & ~features->basic) | (needed->extended & ~features->extended) |
           (needed->structured & ~features->structured) | (needed->saved & ~features->saved));
}

static void read_name(char* out_name, size_t size) {
  unsigned words[13] = {0};
  for (size_t i = 0; i < 3; i++) {
    unsigned* part = &words[4 * i];
    __get_cpuid(0x80000002 + (unsigned)i, &part[0], &part[1], &part[2], &part[3]);
  }
  const char* name = (const char*)words;
  name += strspn(name, " ");
  size_t length = strlen(name);
  while (length && name[length - 1] == ' ') length--;
  if (length) snprintf(out_name, size, "%.*s", (int)length, name);
}

static gv_digest_t detect(gv_cpu_host_t* host) {
  features_t features = read_features();
  int level = X86_V1;
  while (level < X86_V4 && has_all(&features, &level_features[level + 1])) level++;
  host->level = &levels[level];
  host->portable = &levels[GV_MIN(level, X86_V3)];
  host->native = *host->level;
  host->native.processor = "native";
  read_name(host->name, sizeof host->name);
  return gv_digest_of(&features, sizeof features);
}

#else

// Later extensions offer kernels little.
static gv_digest_t detect(gv_cpu_host_t* host) {
#ifdef __APPLE__
  size_t size = sizeof host->name - 1;
  sysctlbyname("machdep.cpu.brand_string", host->name, &size, NULL, 0);
  host->level = host->portable = &levels[ARM_V8_2];
#else
  const unsigned long needed =
      HWCAP_CRC32 | HWCAP_ATOMICS | HWCAP_FPHP | HWCAP_ASIMDHP | HWCAP_ASIMDRDM;
  host->level = &levels[(getauxval(AT_HWCAP) & needed) == needed ? ARM_V8_2 : ARM_V8];
  host->portable = &levels[ARM_V8];
#endif
  host->native = *host->level;
  return gv_digest_of(host->level->name, strlen(host->level->name));
}

#endif

void gv_cpu_host_detect(gv_cpu_host_t* out_host) {
  *out_host = (gv_cpu_host_t){.name = "CPU"};
  gv_digest_t digest = detect(out_host);
  char hex[65];
  gv_digest_to_hex(&digest, hex);
  snprintf(out_host->native_name, sizeof out_host->native_name, SYSTEM "native-%.12s", hex);
  out_host->native.name = out_host->native_name;
}

static const gv_cpu_arch_t* find_exact(const gv_cpu_host_t* host, const char* name) {
  if (strcmp(name, host->native_name) == 0) return &host->native;
  for (size_t i = 0; i < GV_COUNT(archs); i++) {
    if (strcmp(name, archs[i].name) == 0) return &archs[i];
  }
  return NULL;
}

galvan_status_t gv_cpu_arch_find(const gv_cpu_host_t* host, const char* name,
                                 const gv_cpu_arch_t** out_arch) {
  *out_arch = strcmp(name, "native") == 0 ? &host->native : find_exact(host, name);
  if (*out_arch) return NULL;
  gv_text_t message = {0};
  gv_text_format(&message, "the cpu driver has no arch '%s'; choose from native", name);
  for (size_t i = 0; i < GV_COUNT(archs); i++) gv_text_format(&message, ", %s", archs[i].name);
  return gv_text_to_error(&message, GALVAN_INVALID_ARGUMENT);
}

bool gv_cpu_host_runs(const gv_cpu_host_t* host, const char* name) {
  const gv_cpu_arch_t* arch = find_exact(host, name);
  return arch && strcmp(arch->triple, host->level->triple) == 0 && arch->rank <= host->level->rank;
}

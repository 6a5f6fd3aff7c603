// The machines that the stand-in plays, and their MTLDevice objects.
#include <stdio.h>

#include "metal_standin/facts.h"
#include "metal_standin/system/gpu.h"

#define TEN(text) text text text text text text text text text text
#define COMMON "common1 common2 common3"

static const machine_t machines[] = {
    {"m1", 1302, {13, 2, 1}, {{"Apple M1", 0x100000a1b, 7, COMMON " mac2 metal3", true}}},
    // A program that was linked with an older SDK is told 16.
    {"m4", 2600, {16, 0, 0}, {{"Apple M4", 0x1000004f2, 9, COMMON " mac2 metal3 metal4", true}}},
    {"paravirtual",
     1505,
     {15, 5, 0},
     {{"Apple Paravirtual device", 0x10000020c, 5, COMMON " mac2", true}}},
    {"intel",
     1407,
     {14, 7, 1},
     {{"Intel(R) UHD Graphics 630", 0x100000631, 0, COMMON " mac2 metal3", true},
      {"AMD Radeon Pro 5500M", 0x1000005f7, 0, COMMON " mac2 metal3", false}}},
    {"radeon",
     1505,
     {15, 5, 0},
     {{"AMD Radeon Pro 5700", 0x1000005c3, 0, COMMON " mac2 metal3", false}}},
    {"unlisted", 1407, {14, 7, 1}, {{"Apple M2", 0x100000b2c, 8, COMMON " mac2 metal3", true}}},
    {"none", 1505, {15, 5, 0}},
    {"old", 1206, {12, 6, 0}, {{"Apple M1", 0x100000a1b, 7, COMMON " mac2", true}}},
    // Newer than anything in the tables, with a masked version, a long name and an ID of 64 bits.
    {"future",
     2701,
     {10, 16, 0},
     {{TEN(TEN("Apple ")) "M9", 0xfedcba9876543210, 12, "metal3 metal4", true}}},
};

const machine_t* machine(void) {
  static const machine_t* chosen;
  const char* name = chosen ? NULL : getenv("GALVAN_STANDIN_MACHINE");
  for (size_t i = 0; name && i < COUNT(machines); ++i) {
    if (strcmp(machines[i].name, name) == 0) chosen = &machines[i];
  }
  require(chosen, "GALVAN_STANDIN_MACHINE must name one of the machines in README.md");
  return chosen;
}

static const facts_t* families(void) {
  static facts_t facts;
  if (!facts.text) facts = facts_read("families");
  return &facts;
}

static const gpu_t* gpu_of(const object_t* device) { return get(device, "gpu").pointer; }

static bool is_in_family(const gpu_t* gpu, size_t row) {
  const char* name = facts_cell(families(), row, "family");
  if (strncmp(name, "apple", 5) != 0) return strstr(gpu->other_families, name) != NULL;
  return strtoul(name + 5, NULL, 10) <= gpu->newest_apple_family;
}

bool device_has(const object_t* device, const char* feature) {
  for (size_t row = 0; row < families()->row_count; ++row) {
    if (is_in_family(gpu_of(device), row) && *facts_cell(families(), row, feature) == 'y')
      return true;
  }
  return false;
}

bool is_paravirtual(const object_t* device) { return strstr(gpu_of(device)->name, "Paravirtual"); }

bool is_apple_silicon(const object_t* device) { return gpu_of(device)->newest_apple_family >= 6; }

static object_t* new_device(const gpu_t* gpu) {
  object_t* device = create("MTLDevice", 0, NULL);
  put(device, "gpu", (value_t){.pointer = (void*)gpu});
  put_object(device, "name", new_string(gpu->name));
  put_number(device, "registryID", gpu->registry_id);
  put_number(device, "hasUnifiedMemory", gpu->has_unified_memory);
  put_number(device, "recommendedMaxWorkingSetSize", UINT64_C(12) << 30);
  put_number(device, "maxBufferLength", UINT64_C(8) << 30);
  put_number(device, "maxThreadgroupMemoryLength", 32768);
  put(device, "maxThreadsPerThreadgroup", (value_t){{1024, 1024, 1024}});
  put_number(device, "argumentBuffersSupport", constant("MTLArgumentBuffersTier2"));
  put_number(device, "constant alignment", gpu->newest_apple_family ? 4 : 32);
  put_number(device, "has nonuniform threadgroups", device_has(device, "nonuniform_threadgroups"));
  return device;
}

static object_t* all_devices(void) {
  static object_t* devices;
  if (devices) return devices;
  devices = new_array();
  for (size_t i = 0; i < COUNT(machine()->gpus) && machine()->gpus[i].name; ++i) {
    append(devices, new_device(&machine()->gpus[i]));
  }
  return devices;
}

object_t* copy_all_devices(void) {
  object_t* copy = new_array();
  if (strcmp(machine()->name, "unlisted") == 0) return copy;
  for (size_t i = 0; i < count_of(all_devices()); ++i)
    append(copy, retain(item_at(all_devices(), i)));
  return copy;
}

object_t* copy_default_device(void) {
  return count_of(all_devices()) ? retain(item_at(all_devices(), 0)) : NULL;
}

static void supports_family(message_t* message) {
  char value[24];
  snprintf(value, sizeof value, "%llu", (unsigned long long)message->arguments[0].number);
  size_t row = facts_find(families(), 0, "value", value);
  message->result.number = row < families()->row_count && is_in_family(gpu_of(message->self), row);
}

const handler_t machine_handlers[] = {
    {"MTLDevice", "supportsFamily:", supports_family},
    {0},
};

void expect_success(galvan_status_t status) {
  require(!status, "the cpu driver refused: %s", galvan_status_message(status));
}

galvan_device_t* cpu(void) {
  static galvan_device_t* device;
  if (device) return device;
  expect_success(galvan_device_open(
      "cpu", GALVAN_OPTIONS(galvan_device_options_t, .log = collect_log), &device));
  return device;
}

#include "hal/kernels/build.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/trace.h"
#include "hal/devices/driver.h"
#include "hal/kernels/air.h"
#include "hal/kernels/generated.h"
#include "library/cache/cache.h"

galvan_status_t gv_plan_begin(gv_plan_t* plan, galvan_library_t* library, size_t entry_index,
                              const galvan_constant_t* constants, size_t constant_count) {
  const gv_entry_t* entry = &library->entries[entry_index];
  *plan = (gv_plan_t){
      .arena.block_size = 4096, .library = library, .entry = entry, .info = *entry->info};
  if (entry->unit->air) GALVAN_TRY(gv_air_extract(library, &plan->arena, &plan->entry));
  GALVAN_TRY(gv_constants_parse(library, plan->entry->unit, constants, constant_count, &plan->arena,
                                &plan->constants));
  return gv_generated_specialize(library, &plan->constants, &plan->entry);
}

galvan_status_t gv_plan_reach(gv_plan_t* plan, bool placeholders) {
  const gv_unit_t* unit = plan->entry->unit;
  size_t count = 0;
  if (unit->module) {
    GALVAN_TRY(gv_module_reach(unit->module, plan->info.name, &plan->arena, &plan->info.constants,
                               &count, &plan->info.features));
  }
  if (unit->air || unit->partner_count) {
    plan->info.constants = unit->constants;
    count = unit->constant_count;
  }
  plan->info.constant_count = (uint32_t)count;
  return gv_constants_narrow(&plan->constants, &plan->info, placeholders, &plan->arena);
}

galvan_backend_kernel_request_t gv_plan_request(const gv_plan_t* plan, const char* arch,
                                                gv_variant_key_t variant) {
  const gv_unit_t* unit = plan->entry->unit;
  return (galvan_backend_kernel_request_t){.name = plan->info.name,
                                           .constants = plan->constants.items,
                                           .constant_count = plan->constants.count,
                                           .math = unit->math,
                                           .debug = unit->debug,
                                           .arch = arch,
                                           .variant = variant.id,
                                           .library = unit->loaded.state,
                                           .module = unit->module,
                                           .snapshot = gv_unit_source(unit),
                                           .traits = variant.traits,
                                           .trait_count = variant.trait_count};
}

gv_digest_t gv_plan_key(const gv_plan_t* plan, const galvan_backend_t* backend) {
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_string(&hash, galvan_version());
  gv_hash_string(&hash, gv_build_id);
  gv_hash_string(&hash, backend->name);
  gv_hash_bytes(&hash, &gv_unit_source(plan->entry->unit)->digest, sizeof(gv_digest_t));
  gv_hash_string(&hash, plan->info.name);
  gv_constants_hash(&plan->constants, &hash);
  return gv_hash_end(&hash);
}

static galvan_status_t make_cache_key(const gv_plan_t* plan, galvan_driver_t* driver,
                                      const char* arch, gv_variant_key_t variant,
                                      gv_digest_t* out_key) {
  const galvan_backend_t* backend = gv_driver_backend(driver);
  galvan_blob_t identity = {0};
  GALVAN_TRY(backend->compiler_identity(gv_driver_state(driver), arch, &identity));
  gv_digest_t key = gv_plan_key(plan, backend);
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_bytes(&hash, &key, sizeof key);
  gv_hash_string(&hash, arch);
  gv_hash_number(&hash, backend->kernel_variant ? variant.id : 0);
  gv_hash_number(&hash, variant.trait_count);
  for (size_t i = 0; i < variant.trait_count; i++) gv_hash_number(&hash, variant.traits[i]);
  gv_hash_bytes(&hash, identity.data, identity.size);
  galvan_blob_free(&identity);
  *out_key = gv_hash_end(&hash);
  return NULL;
}

typedef struct compilation_t {
  galvan_driver_t* driver;
  galvan_backend_kernel_request_t request;
} compilation_t;

static galvan_status_t run_compiler(void* argument, galvan_blob_t* out_binary) {
  const compilation_t* compilation = argument;
  gv_zone_t zone = gv_zone_begin("compile");
  galvan_status_t status =
      gv_driver_backend(compilation->driver)
          ->compile(gv_driver_state(compilation->driver), &compilation->request, out_binary);
  gv_zone_end(zone, compilation->request.name);
  return status;
}

galvan_status_t gv_plan_compile(const gv_plan_t* plan, galvan_driver_t* driver, const char* arch,
                                gv_variant_key_t variant, galvan_blob_t* out_binary) {
  gv_digest_t key;
  GALVAN_TRY(make_cache_key(plan, driver, arch, variant, &key));
  compilation_t compilation = {driver, gv_plan_request(plan, arch, variant)};
  return gv_cache_get(&key, run_compiler, &compilation, out_binary);
}

static void begin_refusal(gv_text_t* text, const galvan_kernel_info_t* info) {
  if (info->file) gv_text_format(text, "%s:%u: error: ", info->file, info->line);
  gv_text_format(text, "kernel '%s'", info->name);
}

galvan_status_t gv_check_kernel_fits(const galvan_kernel_info_t* info,
                                     const galvan_limits_t* limits, const char* owner) {
  gv_text_t text = {0};
  galvan_features_t missing = info->features & ~limits->features;
  if (missing) {
    begin_refusal(&text, info);
    for (const char* separator = " needs "; missing; missing &= missing - 1, separator = ", ") {
      const char* name = galvan_feature_name(missing & -missing);
      gv_text_format(&text, "%s%s", separator, name ? name : "an unknown feature");
    }
    gv_text_format(&text, ", which %s lacks", owner);
    return gv_text_to_error(&text, GALVAN_UNSUPPORTED);
  }
  uint32_t limit = limits->max_threadgroup_memory;
  if (limit == 0 || info->static_threadgroup_memory <= limit) return NULL;
  begin_refusal(&text, info);
  gv_text_format(&text, ": %u bytes of threadgroup memory exceed the limit of %u on %s",
                 info->static_threadgroup_memory, limit, owner);
  return gv_text_to_error(&text, GALVAN_OUT_OF_RANGE);
}

galvan_status_t gv_apply_profile(const galvan_library_t* library, galvan_kernel_info_t* info) {
  const galvan_family_t* profile = library->profile;
  if (!profile) return NULL;
  info->max_threads_per_threadgroup =
      GV_MIN(info->max_threads_per_threadgroup, profile->limits->max_threads_per_threadgroup);
  return gv_check_kernel_fits(info, profile->limits, profile->name);
}

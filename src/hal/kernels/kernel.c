// A library owns its kernels and remembers each by entry point and constants, so a reference to a
// kernel is a reference to its library.
#include "hal/kernels/kernel.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/trace.h"
#include "hal/devices/device.h"
#include "hal/devices/driver.h"
#include "hal/kernels/build.h"
#include "hal/kernels/generated.h"

typedef struct variant_t {
  struct variant_t* next;
  gv_variant_key_t key;
  galvan_blob_t binary;
  gv_arena_t arena;
  gv_compiled_t compiled;
  const galvan_kernel_info_t* info;
  void* state;
} variant_t;

struct galvan_kernel_t {
  gv_digest_t key;
  gv_plan_t plan;
  const galvan_backend_t* backend;
  galvan_kernel_info_t info;
  galvan_kernel_info_t dispatch_info;
  galvan_native_kind_t imported_kind;
  bool is_ready;  // Guarded by the library's mutex.
  const variant_t* first;
  _Atomic(variant_t*) variants;  // Read without a lock; added to under `mutex`.
  pthread_mutex_t mutex;
};

static galvan_device_t* device_of(const galvan_kernel_t* kernel) {
  return kernel->plan.library->device;
}

static void free_variant(variant_t* variant) {
  galvan_blob_free(&variant->binary);
  gv_arena_free(&variant->arena);
  gv_free(variant);
}

static const char* device_arch(const galvan_kernel_t* kernel) {
  galvan_device_t* device = device_of(kernel);
  if (!kernel->backend->default_arch) return "";
  return kernel->backend->default_arch(gv_driver_state(galvan_device_driver(device)),
                                       gv_device_state(device));
}

static bool is_later_arch(const char* a, const char* b) {
  return strlen(a) == strlen(b) ? strcmp(a, b) > 0 : strlen(a) > strlen(b);
}

static const gv_bundled_t* find_bundled(const galvan_kernel_t* kernel) {
  const gv_bundle_t* bundle = &kernel->plan.library->bundle;
  if (bundle->binary_count == 0) return NULL;
  gv_digest_t key = gv_plan_key(&kernel->plan, kernel->backend);
  const gv_bundled_t* found = NULL;
  for (size_t i = 0; i < bundle->binary_count; i++) {
    const gv_bundled_t* bundled = &bundle->binaries[i];
    if (memcmp(&bundled->key, &key, sizeof key) != 0) continue;
    if (strcmp(bundled->arch, device_arch(kernel)) == 0) return bundled;
    bool (*accepts)(void*, const char*) = kernel->backend->device_accepts;
    if (accepts && accepts(gv_device_state(device_of(kernel)), bundled->arch) &&
        (!found || is_later_arch(bundled->arch, found->arch))) {
      found = bundled;
    }
  }
  return found;
}

// Gives the variant its binary and reflection. One from a bundle is the general variant.
static galvan_status_t get_binary(const galvan_kernel_t* kernel, variant_t* variant,
                                  const char** out_arch) {
  const gv_bundled_t* bundled = find_bundled(kernel);
  *out_arch = bundled ? bundled->arch : device_arch(kernel);
  if (bundled) {
    variant->key = (gv_variant_key_t){GALVAN_VARIANT_GENERAL};
    GALVAN_TRY(galvan_blob_copy(bundled->data, bundled->size, &variant->binary));
  } else {
    galvan_status_t status = gv_plan_compile(&kernel->plan, galvan_device_driver(device_of(kernel)),
                                             *out_arch, variant->key, &variant->binary);
    if (galvan_status_code(status) == GALVAN_UNAVAILABLE && kernel->plan.library->bundle.sources) {
      return galvan_status_annotate(
          status, "the bundle has no binary for this device, these constants and this Galvan");
    }
    if (status) return status;
  }
  GALVAN_TRY(gv_binary_read(&variant->arena, variant->binary.data, variant->binary.size,
                            &variant->compiled));
  variant->info = &variant->compiled.info;
  const galvan_device_info_t* device = galvan_device_info(device_of(kernel));
  return gv_check_kernel_fits(variant->info, device->limits, device->name);
}

static galvan_status_t load_variant(galvan_kernel_t* kernel, variant_t* variant,
                                    galvan_native_t native) {
  galvan_backend_kernel_request_t request = {.name = "", .arch = "", .native = native};
  if (kernel->plan.entry) {
    const char* arch = "";
    if (!kernel->backend->library_load) GALVAN_TRY(get_binary(kernel, variant, &arch));
    request = gv_plan_request(&kernel->plan, arch, variant->key);
  }
  return kernel->backend->kernel_load(gv_device_state(device_of(kernel)), &request,
                                      variant->compiled.code, variant->compiled.code_size,
                                      &variant->info, &variant->state);
}

static galvan_status_t add_variant(galvan_kernel_t* kernel, gv_variant_key_t key,
                                   galvan_native_t native) {
  variant_t* variant = gv_allocate(sizeof *variant);
  if (!variant) return gv_out_of_memory();
  *variant =
      (variant_t){.next = atomic_load(&kernel->variants), .key = key, .arena.block_size = 4096};
  if (key.traits)
    variant->key.traits =
        (void*)gv_arena_copy(&variant->arena, key.traits, key.trait_count * sizeof *key.traits);
  galvan_status_t status = key.traits && !variant->key.traits
                               ? gv_out_of_memory()
                               : load_variant(kernel, variant, native);
  if (status) {
    free_variant(variant);
    return status;
  }
  atomic_store(&kernel->variants, variant);
  return NULL;
}

// A kernel's first variant may never run, as its formats are not known yet. It is built for null
// textures, which is quickest.
static gv_variant_key_t first_key(const galvan_kernel_t* kernel) {
  static const uint64_t null_traits = 0;
  const galvan_kernel_info_t* info = &kernel->plan.info;
  for (uint32_t i = 0; kernel->backend->has_plain_textures && i < info->parameter_count; i++) {
    if (info->parameters[i]->space == GALVAN_SPACE_TEXTURE)
      return (gv_variant_key_t){0, &null_traits, 1};
  }
  return (gv_variant_key_t){0};
}

static galvan_status_t load_first_variant(galvan_kernel_t* kernel, galvan_native_t native) {
  GALVAN_TRY(add_variant(kernel, first_key(kernel), native));
  kernel->first = atomic_load(&kernel->variants);
  kernel->info = *kernel->first->info;
  return NULL;
}

// What we can tell from the source only adds to a compiler that reads the source itself.
static galvan_status_t build_in_backend(galvan_kernel_t* kernel) {
  gv_plan_t* plan = &kernel->plan;
  if (plan->entry->is_parsed) {
    gv_constants_t given = plan->constants;
    galvan_status_t status = gv_plan_reach(plan, false);
    if (galvan_status_code(status) == GALVAN_RESOURCE_EXHAUSTED) return status;
    galvan_status_free(status);
    plan->constants = given;
  }
  galvan_status_t status = load_first_variant(kernel, (galvan_native_t){0});
  if (status) {
    const galvan_device_info_t* device = galvan_device_info(device_of(kernel));
    galvan_status_t cause = gv_check_kernel_fits(&plan->info, device->limits, device->name);
    if (cause) cause = galvan_status_annotate(cause, "%s", galvan_status_message(status));
    return gv_status_first(cause, status);
  }
  kernel->info.features |= plan->info.features;
  if (!kernel->info.file) {
    kernel->info.file = plan->info.file;
    kernel->info.line = plan->info.line;
  }
  return NULL;
}

static void set_dispatch_info(galvan_kernel_t* kernel) {
  kernel->dispatch_info = kernel->info;
  kernel->dispatch_info.parameters = kernel->first->info->parameters;
  kernel->dispatch_info.parameter_count = kernel->first->info->parameter_count;
}

static galvan_status_t build(galvan_kernel_t* kernel) {
  if (kernel->backend->library_load) {
    GALVAN_TRY(build_in_backend(kernel));
  } else {
    GALVAN_TRY(gv_plan_reach(&kernel->plan, false));
    GALVAN_TRY(load_first_variant(kernel, (galvan_native_t){0}));
  }
  GALVAN_TRY(gv_apply_profile(kernel->plan.library, &kernel->info));
  GALVAN_TRY(gv_generated_describe(kernel->plan.entry->unit, &kernel->plan.arena, &kernel->info));
  set_dispatch_info(kernel);
  return NULL;
}

static galvan_kernel_t* allocate_kernel(galvan_library_t* library) {
  galvan_kernel_t* kernel = gv_allocate(sizeof *kernel);
  if (!kernel) return NULL;
  kernel->plan.library = library;
  kernel->backend = gv_driver_backend(galvan_device_driver(library->device));
  pthread_mutex_init(&kernel->mutex, NULL);
  return kernel;
}

void gv_kernel_destroy(galvan_kernel_t* kernel) {
  for (variant_t* variant = atomic_load(&kernel->variants); variant;) {
    variant_t* next = variant->next;
    kernel->backend->kernel_destroy(gv_device_state(device_of(kernel)), variant->state);
    free_variant(variant);
    variant = next;
  }
  gv_arena_free(&kernel->plan.arena);
  pthread_mutex_destroy(&kernel->mutex);
  gv_free(kernel);
}

// Gives the library's kernel with `wanted`'s key, waiting if another thread is building it. If
// there is none, `wanted` takes its place and is built.
static galvan_status_t find_or_build(galvan_kernel_t* wanted, galvan_kernel_t** out_kernel) {
  galvan_library_t* library = wanted->plan.library;
  pthread_mutex_lock(&library->mutex);
  galvan_kernel_t* known;
  while ((known = gv_map_get(&library->kernels, &wanted->key, sizeof wanted->key)) &&
         !known->is_ready) {
    galvan_status_t status =
        gv_interrupt_wait(&library->kernel_built, &library->mutex, GALVAN_FOREVER);
    if (!status) continue;
    pthread_mutex_unlock(&library->mutex);
    return status;
  }
  bool is_claimed =
      !known && gv_map_put(&library->kernels, &wanted->key, sizeof wanted->key, wanted);
  pthread_mutex_unlock(&library->mutex);
  *out_kernel = known;
  if (!is_claimed) return known ? NULL : gv_out_of_memory();

  gv_zone_t zone = gv_zone_begin("kernel_create");
  galvan_status_t status = build(wanted);
  gv_zone_end(zone, wanted->plan.info.name);

  pthread_mutex_lock(&library->mutex);
  wanted->is_ready = true;
  if (status) gv_map_remove(&library->kernels, &wanted->key, sizeof wanted->key);
  pthread_cond_broadcast(&library->kernel_built);
  pthread_mutex_unlock(&library->mutex);
  *out_kernel = status ? NULL : wanted;
  return status;
}

galvan_status_t galvan_kernel_create_at(galvan_library_t* library, size_t index,
                                        const galvan_kernel_options_t* options,
                                        galvan_kernel_t** out_kernel) {
  GV_REQUIRE(out_kernel);
  *out_kernel = NULL;
  GV_REQUIRE(library);
  galvan_kernel_options_t given;
  GALVAN_TRY(GV_OPTIONS_READ(options, &given));
  if (!library->device) {
    return galvan_status_create(GALVAN_FAILED_PRECONDITION,
                                "the library was made without a device, so it has no kernels");
  }
  GALVAN_TRY(gv_driver_check_kernels(galvan_device_driver(library->device)));
  if (index >= library->entry_count) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE, "no entry point %zu; the library has %zu",
                                index, library->entry_count);
  }
  galvan_kernel_t* wanted = allocate_kernel(library);
  if (!wanted) return gv_out_of_memory();
  galvan_status_t status =
      gv_plan_begin(&wanted->plan, library, index, given.constants, given.constant_count);
  if (!status) {
    gv_hash_t hash;
    gv_hash_begin(&hash);
    gv_hash_number(&hash, index);
    gv_constants_hash(&wanted->plan.constants, &hash);
    wanted->key = gv_hash_end(&hash);
    status = find_or_build(wanted, out_kernel);
  }
  if (*out_kernel != wanted) gv_kernel_destroy(wanted);
  galvan_kernel_retain(*out_kernel);
  return galvan_status_annotate(status, "while compiling the kernel '%s'",
                                library->entries[index].info->name);
}

galvan_status_t galvan_kernel_create(galvan_library_t* library, const char* name,
                                     const galvan_kernel_options_t* options,
                                     galvan_kernel_t** out_kernel) {
  GV_REQUIRE(out_kernel);
  *out_kernel = NULL;
  size_t index = 0;
  GALVAN_TRY(galvan_library_find_entry(library, name, &index));
  return galvan_kernel_create_at(library, index, options, out_kernel);
}

static galvan_status_t import_into(galvan_library_t* library, galvan_native_t native,
                                   galvan_kernel_t** out_kernel) {
  galvan_kernel_t* kernel = allocate_kernel(library);
  if (!kernel) return gv_out_of_memory();
  kernel->imported_kind = native.kind;
  if (!gv_map_put(&library->kernels, &kernel->key, sizeof kernel->key, kernel)) {
    gv_kernel_destroy(kernel);
    return gv_out_of_memory();
  }
  GALVAN_TRY(load_first_variant(kernel, native));
  set_dispatch_info(kernel);
  *out_kernel = kernel;
  return NULL;
}

galvan_status_t galvan_kernel_import(galvan_device_t* device, galvan_native_t native,
                                     galvan_kernel_t** out_kernel) {
  GV_REQUIRE(out_kernel);
  *out_kernel = NULL;
  GV_REQUIRE(device);
  GV_REQUIRE(native.handle);
  if (native.kind != GALVAN_NATIVE_METAL_FUNCTION && native.kind != GALVAN_NATIVE_METAL_PIPELINE) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "the handle is not a Metal function's or pipeline state's");
  }
  if (!gv_driver_backend(galvan_device_driver(device))->library_load) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "only a metal device can import a kernel");
  }
  galvan_library_t* library = NULL;
  GALVAN_TRY(gv_library_create_empty(device, &library));
  galvan_status_t status = import_into(library, native, out_kernel);
  if (status) galvan_library_release(library);
  return status;
}

static bool is_same_key(gv_variant_key_t a, gv_variant_key_t b) {
  return a.id == b.id && a.trait_count == b.trait_count &&
         (!a.trait_count || memcmp(a.traits, b.traits, a.trait_count * sizeof *a.traits) == 0);
}

static const variant_t* find_variant(galvan_kernel_t* kernel, gv_variant_key_t key) {
  const variant_t* variant = atomic_load_explicit(&kernel->variants, memory_order_acquire);
  while (variant && !is_same_key(variant->key, key)) variant = variant->next;
  return variant;
}

static galvan_status_t use_variant(galvan_kernel_t* kernel, gv_variant_key_t key,
                                   galvan_backend_dispatch_t* dispatch) {
  const variant_t* variant = find_variant(kernel, key);
  galvan_status_t status = NULL;
  if (!variant) {
    GALVAN_TRY(gv_interrupt_lock(&kernel->mutex));
    if (!find_variant(kernel, key)) status = add_variant(kernel, key, (galvan_native_t){0});
    variant = find_variant(kernel, key);
    pthread_mutex_unlock(&kernel->mutex);
  }
  if (variant) dispatch->kernel = variant->state;
  return status;
}

// The backend judges a dispatch by variant 0, so that must be the one for these traits.
galvan_status_t gv_kernel_select(galvan_kernel_t* kernel, const uint64_t* traits,
                                 galvan_backend_dispatch_t* dispatch) {
  gv_variant_key_t key = kernel->first->key;
  dispatch->kernel = kernel->first->state;
  if (key.id == GALVAN_VARIANT_GENERAL) return NULL;
  size_t count = traits && kernel->backend->has_plain_textures ? dispatch->argument_count : 0;
  while (count && !traits[count - 1]) count--;
  if (count) {
    key = (gv_variant_key_t){0, traits, count};
    GALVAN_TRY(use_variant(kernel, key, dispatch));
  }
  if (!kernel->backend->kernel_variant) return NULL;
  key.id = kernel->backend->kernel_variant(dispatch);
  return use_variant(kernel, key, dispatch);
}

const galvan_kernel_info_t* gv_kernel_dispatch_info(const galvan_kernel_t* kernel) {
  return &kernel->dispatch_info;
}

bool gv_kernel_is_reflected(const galvan_kernel_t* kernel) {
  return kernel->imported_kind != GALVAN_NATIVE_METAL_PIPELINE;
}

void galvan_kernel_retain(galvan_kernel_t* kernel) {
  if (kernel) galvan_library_retain(kernel->plan.library);
}

void galvan_kernel_release(galvan_kernel_t* kernel) {
  if (kernel) galvan_library_release(kernel->plan.library);
}

galvan_device_t* galvan_kernel_device(const galvan_kernel_t* kernel) {
  return kernel ? device_of(kernel) : NULL;
}

const galvan_kernel_info_t* galvan_kernel_info(const galvan_kernel_t* kernel) {
  return kernel ? &kernel->info : NULL;
}

galvan_status_t galvan_kernel_native(galvan_kernel_t* kernel, galvan_native_kind_t kind,
                                     void** out_handle) {
  GV_REQUIRE(kernel);
  GV_REQUIRE(out_handle);
  bool applies = kind == GALVAN_NATIVE_METAL_FUNCTION || kind == GALVAN_NATIVE_METAL_PIPELINE;
  return gv_device_native_handle(device_of(kernel), "kernel", kernel->first->state, kind, applies,
                                 out_handle);
}

// Compiling with no device. For a backend that compiles only on its device, the translation is the
// source itself, and a binary holds no code: just what tokens tell of the kernel.
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "galvan/compiler.h"
#include "hal/devices/driver.h"
#include "hal/kernels/build.h"
#include "hal/kernels/generated.h"

struct galvan_binary_t {
  gv_refcount_t references;
  gv_plan_t plan;
  gv_bundled_t bundled;
  galvan_blob_t code;
  galvan_kernel_info_t info;
};

// Every device that runs compiled binaries keeps to Apple's limit.
static const galvan_limits_t portable_limits = {.features = UINT64_MAX,
                                                .max_threadgroup_memory = 32768};

// Fills in `plan` and `out_options`, with its arch. Free `plan->arena` afterwards, even on failure.
static galvan_status_t make_plan(galvan_library_t* library, const char* name,
                                 const galvan_compile_options_t* options, gv_plan_t* plan,
                                 galvan_compile_options_t* out_options) {
  size_t index = 0;
  GALVAN_TRY(galvan_library_find_entry(library, name, &index));
  GALVAN_TRY(GV_OPTIONS_READ(options, out_options));
  if (!out_options->driver) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "the options name no driver to compile for");
  }
  GALVAN_TRY(gv_driver_check_kernels(out_options->driver));
  if (!library->entries[index].is_parsed) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "only the device's own compiler can read the kernel '%s'", name);
  }
  const galvan_backend_t* backend = gv_driver_backend(out_options->driver);
  if (!out_options->arch && backend->default_arch) {
    out_options->arch = backend->default_arch(gv_driver_state(out_options->driver), NULL);
  }
  if (!out_options->arch) out_options->arch = "";
  GALVAN_TRY(
      gv_plan_begin(plan, library, index, out_options->constants, out_options->constant_count));
  return gv_plan_reach(plan, out_options->placeholders);
}

static galvan_status_t translate(const gv_plan_t* plan, const galvan_compile_options_t* options,
                                 galvan_blob_t* out_text) {
  const galvan_backend_t* backend = gv_driver_backend(options->driver);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a new error for success.
  if (backend->library_load && plan->entry->unit->air) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "a compiled library has no source for Metal");
  }
  if (backend->library_load) return gv_unit_inline(plan->entry->unit, out_text);
  galvan_backend_kernel_request_t request =
      gv_plan_request(plan, options->arch, (gv_variant_key_t){0});
  return backend->translate(gv_driver_state(options->driver), &request, out_text);
}

galvan_status_t galvan_library_translate(galvan_library_t* library, const char* name,
                                         const galvan_compile_options_t* options,
                                         galvan_blob_t* out_text) {
  GV_REQUIRE(out_text);
  *out_text = (galvan_blob_t){0};
  gv_plan_t plan = {0};
  galvan_compile_options_t given = {0};
  galvan_status_t status = make_plan(library, name, options, &plan, &given);
  if (!status) status = translate(&plan, &given, out_text);
  gv_arena_free(&plan.arena);
  return status;
}

static galvan_status_t compile(galvan_binary_t* binary, const galvan_compile_options_t* options) {
  gv_plan_t* plan = &binary->plan;
  const galvan_backend_t* backend = gv_driver_backend(options->driver);
  binary->info = plan->info;
  if (backend->library_load) return gv_apply_profile(plan->library, &binary->info);

  GALVAN_TRY(gv_plan_compile(plan, options->driver, options->arch,
                             (gv_variant_key_t){GALVAN_VARIANT_GENERAL}, &binary->code));
  gv_compiled_t compiled;
  GALVAN_TRY(gv_binary_read(&plan->arena, binary->code.data, binary->code.size, &compiled));
  binary->info = compiled.info;
  binary->bundled = (gv_bundled_t){.key = gv_plan_key(plan, backend),
                                   .name = plan->info.name,
                                   .backend = gv_arena_string(&plan->arena, backend->name),
                                   .arch = gv_arena_string(&plan->arena, options->arch),
                                   .data = binary->code.data,
                                   .size = binary->code.size};
  if (!binary->bundled.backend || !binary->bundled.arch) return gv_out_of_memory();
  GALVAN_TRY(gv_apply_profile(plan->library, &binary->info));
  return gv_check_kernel_fits(&binary->info, &portable_limits, backend->name);
}

galvan_status_t galvan_library_compile(galvan_library_t* library, const char* name,
                                       const galvan_compile_options_t* options,
                                       galvan_binary_t** out_binary) {
  GV_REQUIRE(out_binary);
  *out_binary = NULL;
  galvan_binary_t* binary = gv_allocate(sizeof *binary);
  if (!binary) return gv_out_of_memory();
  gv_refcount_init(&binary->references);
  galvan_compile_options_t given = {0};
  galvan_status_t status = make_plan(library, name, options, &binary->plan, &given);
  galvan_library_retain(binary->plan.library);
  if (!status) status = compile(binary, &given);
  if (!status)
    status = gv_generated_describe(binary->plan.entry->unit, &binary->plan.arena, &binary->info);
  if (status) galvan_binary_release(binary);
  *out_binary = status ? NULL : binary;
  return status;
}

void galvan_binary_retain(galvan_binary_t* binary) {
  if (binary) gv_refcount_retain(&binary->references);
}

void galvan_binary_release(galvan_binary_t* binary) {
  if (!binary || !gv_refcount_release(&binary->references)) return;
  galvan_library_release(binary->plan.library);
  galvan_blob_free(&binary->code);
  gv_arena_free(&binary->plan.arena);
  gv_free(binary);
}

const galvan_kernel_info_t* galvan_binary_info(const galvan_binary_t* binary) {
  return binary ? &binary->info : NULL;
}

static galvan_status_t check_library(galvan_library_t* const* libraries, size_t index) {
  const galvan_library_t* library = libraries[index];
  GV_REQUIRE(library);
  for (size_t i = 0; i < library->unit_count; i++) {
    if (library->units[i].module) continue;
    return galvan_status_create(
        GALVAN_UNSUPPORTED,
        "bundling and linking need source that Galvan can parse, and library %zu has "
        "none",
        index);
  }
  for (size_t i = 0; i < library->entry_count; i++) {
    const galvan_kernel_info_t* info = library->entries[i].info;
    for (size_t j = 0; j < index; j++) {
      const gv_entry_t* first =
          gv_map_get(&libraries[j]->entries_by_name, info->name, strlen(info->name));
      if (!first) continue;
      return galvan_status_create(
          GALVAN_ALREADY_EXISTS,
          "%s:%u: error: two of the library's sources have a kernel named '%s'\n"
          "%s:%u: note: the first is here",
          info->file, info->line, info->name, first->info->file, first->info->line);
    }
  }
  return NULL;
}

static galvan_status_t check_binary(const galvan_binary_t* binary,
                                    galvan_library_t* const* libraries, size_t library_count) {
  GV_REQUIRE(binary);
  for (size_t i = 0; i < library_count; i++) {
    if (libraries[i] == binary->plan.library) return NULL;
  }
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "the binary of '%s' comes from none of the bundle's libraries",
                              binary->info.name);
}

// Sets of constants that differ only in those that a kernel does not reach give it one binary.
static bool repeats_earlier(galvan_binary_t* const* binaries, size_t index) {
  const gv_bundled_t* binary = &binaries[index]->bundled;
  for (size_t i = 0; i < index; i++) {
    const gv_bundled_t* other = &binaries[i]->bundled;
    if (memcmp(&other->key, &binary->key, sizeof binary->key) != 0) continue;
    if (strcmp(other->arch, binary->arch) == 0) return true;
  }
  return false;
}

galvan_status_t galvan_bundle_write(galvan_library_t* const* libraries, size_t library_count,
                                    galvan_binary_t* const* binaries, size_t binary_count,
                                    galvan_blob_t* out_bundle) {
  GV_REQUIRE(out_bundle);
  *out_bundle = (galvan_blob_t){0};
  if (library_count) GV_REQUIRE(libraries);
  if (binary_count) GV_REQUIRE(binaries);
  for (size_t i = 0; i < library_count; i++) GALVAN_TRY(check_library(libraries, i));
  for (size_t i = 0; i < binary_count; i++) {
    GALVAN_TRY(check_binary(binaries[i], libraries, library_count));
  }
  gv_text_t bundle = {0};
  gv_bundle_begin(&bundle);
  for (size_t i = 0; i < library_count; i++) {
    for (size_t j = 0; j < libraries[i]->unit_count; j++) {
      gv_bundle_add_source(&bundle, &libraries[i]->units[j].snapshot);
    }
  }
  for (size_t i = 0; i < binary_count; i++) {
    if (!binaries[i]->code.data || repeats_earlier(binaries, i)) continue;
    gv_bundle_add_binary(&bundle, &binaries[i]->bundled);
  }
  return gv_bundle_finish(&bundle, out_bundle);
}

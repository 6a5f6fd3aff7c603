#include "hal/kernels/generated.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "spirv/lower.h"

// Reading -----------------------------------------------------------------------------------------

// Consumes `text`. Diagnostics point into that, not into the user's file, and its name says so.
static galvan_status_t read_text(galvan_library_t* library, gv_unit_t* unit, galvan_blob_t* text,
                                 galvan_library_options_t options, const char* suffix) {
  gv_text_t path = {0};
  gv_text_format(&path, "%s%s", options.path ? options.path : "<module>", suffix);
  options.path = path.data;
  galvan_status_t status = gv_text_status(&path);
  if (!status) {
    status = gv_library_read_msl(library, &library->arena, unit,
                                 &(gv_preprocess_input_t){text->data, text->size, &options});
  }
  gv_text_free(&path);
  galvan_blob_free(text);
  return status;
}

// A module must suit both the device and the profile. With neither, it must suit Metal 3.
static galvan_status_t read_module(const galvan_library_t* library, gv_arena_t* arena,
                                   const void* data, size_t size, gv_spirv_module_t* out_module) {
  galvan_target_env_t env = {sizeof env};
  if (library->profile || !library->device) {
    const char* family = library->profile ? library->profile->name : "metal3";
    GALVAN_TRY(galvan_target_env_of_family(family, &env));
    GALVAN_TRY(gv_spirv_read(arena, data, size, &env, family, out_module));
  }
  if (library->device) {
    const galvan_device_info_t* info = galvan_device_info(library->device);
    GALVAN_TRY(galvan_target_env_of_device(info, &env));
    GALVAN_TRY(gv_spirv_read(arena, data, size, &env, info->name, out_module));
  }
  return gv_spirv_validate(out_module);
}

static galvan_status_t read_entries(galvan_library_t* library, const gv_spirv_module_t* module,
                                    const galvan_library_options_t* options) {
  GALVAN_TRY(gv_library_allocate_units(library, module->entry_count));
  gv_unit_t* unit = library->units;
  for (const gv_spirv_entry_t* entry = module->entries; entry; entry = entry->next) {
    galvan_blob_t text;
    GALVAN_TRY(gv_spirv_lower(module, entry, &text));
    GALVAN_TRY(read_text(library, unit++, &text, *options, ".metal"));
  }
  return NULL;
}

galvan_status_t gv_generated_read_spirv(galvan_library_t* library, const void* data, size_t size,
                                        const galvan_library_options_t* options) {
  if (options->define_count > 0) {
    return galvan_status_create(
        GALVAN_INVALID_ARGUMENT,
        "SPIR-V has no macros, so '%s' cannot be defined; set a constant instead",
        options->defines[0]);
  }
  gv_arena_t arena = {0};
  gv_spirv_module_t module;
  galvan_status_t status = read_module(library, &arena, data, size, &module);
  if (!status) status = read_entries(library, &module, options);
  gv_arena_free(&arena);
  return options->path ? galvan_status_annotate(status, "while reading '%s'", options->path)
                       : status;
}

galvan_status_t gv_generated_read_executable(galvan_library_t* library,
                                             const galvan_executable_entry_t* const* entries,
                                             size_t entry_count,
                                             const galvan_library_options_t* options) {
  GALVAN_TRY(gv_library_allocate_units(library, entry_count));
  for (size_t i = 0; i < entry_count; i++) {
    galvan_executable_entry_t entry;
    galvan_blob_t text;
    GALVAN_TRY(GV_OPTIONS_READ(entries[i], &entry));
    GALVAN_TRY(gv_executable_lower(&entry, &text));
    GALVAN_TRY(read_text(library, &library->units[i], &text, *options, ""));
  }
  return NULL;
}

galvan_status_t gv_generated_read_notes(gv_unit_t* unit, gv_arena_t* arena,
                                        const gv_preprocess_input_t* input) {
  GALVAN_TRY(gv_notes_read(arena, input->text, input->size, &unit->notes));
  if (unit->notes.constant_count == 0) return NULL;
  unit->text = gv_arena_copy(arena, input->text, input->size);
  unit->path = gv_arena_string(arena, input->options->path ? input->options->path : "<module>");
  return unit->text && unit->path ? NULL : gv_out_of_memory();
}

// Specialising ------------------------------------------------------------------------------------

typedef struct specialization_t {
  gv_digest_t key;
  gv_arena_t arena;
  gv_unit_t unit;
  gv_entry_t entry;
} specialization_t;

static void write_value(gv_text_t* text, const galvan_backend_constant_t* constant) {
  galvan_scalar_t scalar = constant->info->scalar;
  gv_text_format(text, "%s(", galvan_scalar_name(scalar));
  if (scalar < GALVAN_SCALAR_FLOAT16) {
    uint64_t bits = 0;
    memcpy(&bits, constant->value, galvan_scalar_size(scalar));
    gv_text_format(text, "%ju%s)", (uintmax_t)bits, bits >> 32 ? "ul" : "u");
    return;
  }
  // Integers and exponents, so that the locale has no say.
  int exponent;
  double value = galvan_scalar_load(scalar, constant->value),
         fraction = frexp(fabs(value), &exponent);
  if (signbit(value)) gv_text_char(text, '-');
  if (isfinite(value)) {
    gv_text_format(text, "0x%lxp%df)", (unsigned long)ldexp(fraction, 24), exponent - 24);
  } else {
    gv_text_string(text, isnan(value) ? "NAN)" : "INFINITY)");
  }
}

static const char* make_define(gv_arena_t* arena, const galvan_backend_constant_t* constant) {
  gv_text_t text = {0};
  gv_text_format(&text, GV_CONSTANT_MACRO "%u=", constant->info->index);
  write_value(&text, constant);
  const char* define = text.failed ? NULL : gv_arena_string(arena, text.data);
  gv_text_free(&text);
  return define;
}

static galvan_status_t build(galvan_library_t* library, const gv_constants_t* constants,
                             specialization_t* special) {
  const gv_unit_t* general = special->entry.unit;
  const char** defines =
      gv_arena_allocate_array(&special->arena, constants->count, sizeof *defines);
  if (!defines) return gv_out_of_memory();
  for (size_t i = 0; i < constants->count; i++) {
    if (!(defines[i] = make_define(&special->arena, &constants->items[i])))
      return gv_out_of_memory();
  }
  galvan_library_options_t options = {.path = general->path,
                                      .defines = defines,
                                      .define_count = constants->count,
                                      .math = general->math,
                                      .std = general->std,
                                      .debug = general->debug};
  gv_preprocess_input_t input = {general->text, strlen(general->text), &options};
  GALVAN_TRY(gv_library_read_msl(library, &special->arena, &special->unit, &input));
  for (gv_noted_axis_t* axis = special->unit.notes.group_size;
       axis < special->unit.notes.group_size + 3; axis++) {
    for (size_t i = 0; axis->is_constant && i < constants->count; i++) {
      if (constants->items[i].info->index == axis->spec_id)
        memcpy(&axis->size, constants->items[i].value, 4);
    }
  }
  special->entry.unit = &special->unit;
  special->entry.is_parsed &= special->unit.module != NULL;
  return NULL;
}

static void destroy(galvan_library_t* library, specialization_t* special) {
  gv_unit_destroy(&special->unit, library->device);
  gv_arena_free(&special->arena);
  gv_free(special);
}

// Of threads that build the same one at once, the first to finish wins.
static galvan_status_t keep(galvan_library_t* library, specialization_t* special,
                            const gv_entry_t** out_entry) {
  pthread_mutex_lock(&library->mutex);
  specialization_t* kept =
      gv_map_get(&library->specializations, &special->key, sizeof special->key);
  if (!kept && gv_map_put(&library->specializations, &special->key, sizeof special->key, special))
    kept = special;
  pthread_mutex_unlock(&library->mutex);
  if (kept != special) destroy(library, special);
  if (!kept) return gv_out_of_memory();
  *out_entry = &kept->entry;
  return NULL;
}

galvan_status_t gv_generated_specialize(galvan_library_t* library, const gv_constants_t* constants,
                                        const gv_entry_t** entry) {
  if (!(*entry)->unit->text || constants->count == 0) return NULL;
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_string(&hash, (*entry)->info->name);
  gv_constants_hash(constants, &hash);
  gv_digest_t key = gv_hash_end(&hash);
  pthread_mutex_lock(&library->mutex);
  specialization_t* special = gv_map_get(&library->specializations, &key, sizeof key);
  pthread_mutex_unlock(&library->mutex);
  if (special) {
    *entry = &special->entry;
    return NULL;
  }
  if (!(special = gv_allocate(sizeof *special))) return gv_out_of_memory();
  *special = (specialization_t){.key = key, .arena.block_size = 4096, .entry = **entry};
  galvan_status_t status = build(library, constants, special);
  if (!status) return keep(library, special, entry);
  destroy(library, special);
  return status;
}

void gv_generated_free_specializations(galvan_library_t* library) {
  for (size_t i = 0; i < library->specializations.capacity; i++) {
    const gv_map_entry_t* entry = &library->specializations.entries[i];
    if (entry->key) destroy(library, entry->value);
  }
  gv_map_free(&library->specializations);
}

// Describing --------------------------------------------------------------------------------------

bool gv_generated_is_lengths(const galvan_parameter_t* parameter) {
  return parameter->index == GV_LENGTHS_INDEX && strcmp(parameter->name, GV_LENGTHS_PARAMETER) == 0;
}

galvan_status_t gv_generated_describe(const gv_unit_t* unit, gv_arena_t* arena,
                                      galvan_kernel_info_t* info) {
  if (!unit->notes.are_present) return NULL;
  const galvan_parameter_t** shown =
      gv_arena_allocate_array(arena, info->parameter_count + 1, sizeof(void*));
  if (!shown) return gv_out_of_memory();
  uint32_t count = 0;
  for (uint32_t i = 0; i < info->parameter_count; i++) {
    if (!gv_generated_is_lengths(info->parameters[i])) shown[count++] = info->parameters[i];
  }
  info->parameters = shown;
  info->parameter_count = count;
  if (unit->notes.constant_count) {
    info->constants = unit->notes.constants;
    info->constant_count = (uint32_t)unit->notes.constant_count;
  }
  const gv_noted_axis_t* axes = unit->notes.group_size;
  info->required_group_size = (galvan_size_t){axes[0].size, axes[1].size, axes[2].size};
  double threads = (double)axes[0].size * axes[1].size * axes[2].size;
  uint32_t limit = info->max_threads_per_threadgroup;  // Zero before compiling.
  if (limit == 0 || (threads >= 1 && threads <= limit)) return NULL;
  return galvan_status_create(
      GALVAN_OUT_OF_RANGE,
      "kernel '%s': its workgroup has %.0f invocations, but must have from 1 to %u", info->name,
      threads, limit);
}

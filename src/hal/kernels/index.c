// A library's entry points and function constants: those that we parsed, then any more that the
// backend's own compiler found.
#include "base/memory.h"
#include "base/status.h"
#include "base/strings.h"
#include "hal/kernels/generated.h"

static size_t count_entries(const gv_unit_t* unit) {
  size_t count = unit->air ? unit->air->function_count : 0;
  while (unit->module && gv_module_entry_at(unit->module, count)) count++;
  return count;
}

static size_t count_constants(const gv_unit_t* unit) {
  size_t count = 0;
  while (unit->module && gv_module_constant_at(unit->module, count)) count++;
  for (size_t i = 0; unit->air && i < unit->air->function_count; i++) {
    count += unit->air->functions[i].info.constant_count;
  }
  return count;
}

static galvan_status_t add_entry(galvan_library_t* library, gv_entry_t entry) {
  const char* name = entry.info->name;
  if (gv_map_get(&library->entries_by_name, name, strlen(name))) {
    return galvan_status_create(GALVAN_ALREADY_EXISTS, "two entry points are named '%s'", name);
  }
  if (entry.unit->notes.are_present) {
    galvan_kernel_info_t* shown = gv_arena_allocate(&library->arena, sizeof *shown);
    if (!shown) return gv_out_of_memory();
    *shown = *entry.info;
    entry.info = shown;
    GALVAN_TRY(gv_generated_describe(entry.unit, &library->arena, shown));
  }
  gv_entry_t* added = &library->entries[library->entry_count++];
  *added = entry;
  return gv_map_put(&library->entries_by_name, name, strlen(name), added) ? NULL
                                                                          : gv_out_of_memory();
}

static galvan_status_t add_entries(galvan_library_t* library, const gv_unit_t* unit) {
  for (size_t i = 0, count = count_entries(unit); i < count; i++) {
    const galvan_kernel_info_t* info =
        unit->air ? &unit->air->functions[i].info : gv_module_entry_at(unit->module, i);
    GALVAN_TRY(add_entry(library, (gv_entry_t){info, unit, true}));
  }
  return NULL;
}

static galvan_status_t add_loaded_entries(galvan_library_t* library, const gv_unit_t* unit) {
  for (size_t i = 0; i < unit->loaded.entry_count; i++) {
    const char* name = unit->loaded.entry_names[i];
    if (gv_map_get(&library->entries_by_name, name, strlen(name))) continue;
    galvan_kernel_info_t* info = gv_arena_allocate(&library->arena, sizeof *info);
    if (!info) return gv_out_of_memory();
    info->name = name;
    GALVAN_TRY(add_entry(library, (gv_entry_t){info, unit, false}));
  }
  return NULL;
}

// The entry points of a SPIR-V module each declare all of its constants.
static void add_noted_constants(galvan_library_t* library, gv_unit_t* unit) {
  size_t earlier_count = library->constant_count;
  unit->constants = unit->notes.constants;
  unit->constant_count = unit->notes.constant_count;
  for (size_t i = 0; i < unit->constant_count; i++) {
    const galvan_constant_info_t* added = unit->constants[i];
    size_t same = 0;
    while (same < earlier_count && (library->constants[same]->index != added->index ||
                                    strcmp(library->constants[same]->name, added->name) != 0))
      same++;
    if (same == earlier_count) library->constants[library->constant_count++] = added;
  }
}

static void add_constants(galvan_library_t* library, gv_unit_t* unit) {
  const galvan_constant_info_t** first = library->constants + library->constant_count;
  size_t parsed_count = count_constants(unit);
  size_t count = 0;
  for (; count < parsed_count; count++) first[count] = gv_module_constant_at(unit->module, count);
  for (size_t i = 0; i < unit->loaded.constant_count; i++) {
    size_t same = 0;
    while (same < parsed_count && first[same]->index != unit->loaded.constants[i]->index) same++;
    if (same == parsed_count) first[count++] = unit->loaded.constants[i];
  }
  unit->constants = first;
  unit->constant_count = count;
  library->constant_count += count;
}

// Each function lists those that it reaches, so most are listed many times.
static galvan_status_t add_compiled_constants(galvan_library_t* library,
                                              const gv_metallib_t* file) {
  gv_map_t known = {0};
  bool has_room = true;
  for (size_t i = 0; i < file->function_count; i++) {
    const galvan_kernel_info_t* info = &file->functions[i].info;
    for (size_t j = 0; has_room && j < info->constant_count; j++) {
      const galvan_constant_info_t* added = info->constants[j];
      const galvan_constant_info_t* last = gv_map_get(&known, added->name, strlen(added->name));
      if (last && last->index == added->index && last->scalar == added->scalar) continue;
      library->constants[library->constant_count++] = added;
      has_room = gv_map_put(&known, added->name, strlen(added->name), (void*)added);
    }
  }
  gv_map_free(&known);
  return has_room ? NULL : gv_out_of_memory();
}

// A kernel's constants may be in the files that it links to. An index is the same constant in all.
static galvan_status_t add_partners_constants(galvan_library_t* library, gv_unit_t* unit) {
  if (!unit->partner_count) return NULL;
  const galvan_constant_info_t** all =
      gv_arena_allocate_array(&library->arena, library->constant_count, sizeof *all);
  if (!all) return gv_out_of_memory();
  size_t count = unit->constant_count;
  for (size_t i = 0; i < count; i++) all[i] = unit->constants[i];
  for (size_t i = 0; i < unit->partner_count; i++) {
    const galvan_constant_info_t* added;
    for (size_t j = 0; (added = gv_module_constant_at(unit->partners[i]->module, j)); j++) {
      size_t same = 0;
      while (same < count && all[same]->index != added->index) same++;
      if (same == count) all[count++] = added;
    }
  }
  unit->constants = all;
  unit->constant_count = count;
  return NULL;
}

galvan_status_t gv_library_index(galvan_library_t* library) {
  size_t entry_count = 0;
  size_t constant_count = 0;
  for (size_t i = 0; i < library->unit_count; i++) {
    const gv_unit_t* unit = &library->units[i];
    entry_count += count_entries(unit) + unit->loaded.entry_count;
    constant_count +=
        count_constants(unit) + unit->loaded.constant_count + unit->notes.constant_count;
  }
  gv_arena_t* arena = &library->arena;
  library->entries = gv_arena_allocate_array(arena, entry_count, sizeof *library->entries);
  library->constants = gv_arena_allocate_array(arena, constant_count, sizeof *library->constants);
  if (!library->entries || !library->constants) return gv_out_of_memory();
  for (size_t i = 0; i < library->unit_count; i++) {
    gv_unit_t* unit = &library->units[i];
    GALVAN_TRY(add_entries(library, unit));
    if (unit->air) return add_compiled_constants(library, unit->air);
    (unit->notes.constant_count ? add_noted_constants : add_constants)(library, unit);
    if (unit->module) gv_text_string(&library->warnings, gv_module_warnings(unit->module));
  }
  for (size_t i = 0; i < library->unit_count; i++) {
    GALVAN_TRY(add_loaded_entries(library, &library->units[i]));
    GALVAN_TRY(add_partners_constants(library, &library->units[i]));
  }
  return gv_text_status(&library->warnings);
}

const char* galvan_library_warnings(const galvan_library_t* library) {
  return library ? gv_text_get(&library->warnings) : "";
}

size_t galvan_library_entry_count(const galvan_library_t* library) {
  return library ? library->entry_count : 0;
}

const galvan_kernel_info_t* galvan_library_entry_at(const galvan_library_t* library, size_t index) {
  return index < galvan_library_entry_count(library) ? library->entries[index].info : NULL;
}

const galvan_constant_info_t* galvan_library_constant_at(const galvan_library_t* library,
                                                         size_t index) {
  return library && index < library->constant_count ? library->constants[index] : NULL;
}

galvan_status_t galvan_library_find_entry(const galvan_library_t* library, const char* name,
                                          size_t* out_index) {
  GV_REQUIRE(library);
  GV_REQUIRE(name);
  GV_REQUIRE(out_index);
  const gv_entry_t* entry = gv_map_get(&library->entries_by_name, name, strlen(name));
  if (entry) {
    *out_index = (size_t)(entry - library->entries);
    return NULL;
  }
  gv_nearest_t nearest = {.wanted = name};
  for (size_t i = 0; i < library->entry_count; i++) {
    gv_nearest_offer(&nearest, library->entries[i].info->name);
  }
  if (!nearest.best) {
    return galvan_status_create(
        GALVAN_NOT_FOUND,
        "no kernel named '%s'; the library has no kernels (a template needs "
        "an explicit instantiation)",
        name);
  }
  return galvan_status_create(GALVAN_NOT_FOUND, "no kernel named '%s'; did you mean '%s'?", name,
                              nearest.best);
}

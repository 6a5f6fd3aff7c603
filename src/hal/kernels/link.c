// Libraries of several files: finding each file's partners, and reading a folder.
#include <errno.h>
#include <fts.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/strings.h"
#include "galvan/compiler.h"
#include "hal/kernels/library.h"

enum { MAX_FOLDER_FILES = 4096 };

static bool is_source(const gv_unit_t* unit) { return unit->module && !unit->notes.are_present; }

// `needs` has a flag for each pair of units.
static galvan_status_t find_partners(galvan_library_t* library, const bool* needs, size_t index) {
  size_t count = library->unit_count;
  gv_unit_t* unit = &library->units[index];
  const gv_unit_t** found = gv_arena_allocate_array(&library->arena, count + 1, sizeof *found);
  bool* is_found = gv_allocate(count);
  if (!found || !is_found) {
    gv_free(is_found);
    return gv_out_of_memory();
  }
  size_t found_count = 1;
  found[0] = unit;
  is_found[index] = true;
  for (size_t i = 0; i < found_count; i++) {
    const bool* row = needs + (size_t)(found[i] - library->units) * count;
    for (size_t j = 0; j < count; j++) {
      if (row[j] && !is_found[j]) found[found_count++] = &library->units[j];
      is_found[j] |= row[j];
    }
  }
  gv_free(is_found);
  if (found_count == 1) return NULL;
  gv_text_t all = {0};
  for (size_t i = 0; i < found_count; i++) {
    gv_text_append(&all, found[i]->snapshot.bytes.data, found[i]->snapshot.bytes.size);
  }
  GALVAN_TRY(gv_text_finish(&all, &unit->linked.bytes));
  unit->linked.digest = gv_digest_of(unit->linked.bytes.data, unit->linked.bytes.size);
  unit->partners = found + 1;
  unit->partner_count = found_count - 1;
  return NULL;
}

galvan_status_t gv_library_link_units(galvan_library_t* library) {
  size_t count = library->unit_count;
  const gv_unit_t* units = library->units;
  if (count < 2 || count > MAX_FOLDER_FILES) return NULL;
  bool* needs = gv_allocate_array(count, count);
  if (!needs) return gv_out_of_memory();
  for (size_t i = 0; i < count * count; i++) {
    const gv_unit_t *unit = &units[i / count], *other = &units[i % count];
    needs[i] = unit != other && is_source(unit) && is_source(other) &&
               gv_module_may_need(unit->module, other->module);
  }
  galvan_status_t status = NULL;
  for (size_t i = 0; !status && i < count; i++) status = find_partners(library, needs, i);
  gv_free(needs);
  return status;
}

galvan_status_t galvan_library_link(galvan_device_t* device, galvan_library_t* const* libraries,
                                    size_t count, galvan_library_t** out_library) {
  GV_REQUIRE(out_library);
  *out_library = NULL;
  galvan_blob_t bundle;
  GALVAN_TRY(galvan_bundle_write(libraries, count, NULL, 0, &bundle));
  const galvan_family_t* profile = count ? libraries[0]->profile : NULL;
  galvan_status_t status = galvan_library_create(
      device, bundle.data, bundle.size,
      GALVAN_OPTIONS(galvan_library_options_t, .profile = profile ? profile->name : NULL),
      out_library);
  galvan_blob_free(&bundle);
  if (!status) (*out_library)->bundle = (gv_bundle_t){0};
  return status;
}

// Folders ---------------------------------------------------------------------------------------

typedef struct paths_t {
  const char** items;
  size_t count, capacity;
} paths_t;

typedef struct folder_t {
  gv_arena_t arena;
  paths_t sources, include_directories;
} folder_t;

static galvan_status_t add_path(folder_t* folder, paths_t* paths, const char* path) {
  path = gv_arena_string(&folder->arena, path);
  if (!path || !gv_reserve((void*)&paths->items, &paths->capacity, paths->count + 1, sizeof path)) {
    return gv_out_of_memory();
  }
  paths->items[paths->count++] = path;
  if (paths->count <= MAX_FOLDER_FILES) return NULL;
  return galvan_status_create(GALVAN_OUT_OF_RANGE, "it has more than %d sources or folders",
                              MAX_FOLDER_FILES);
}

static int compare_names(const FTSENT** a, const FTSENT** b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

// As in Xcode, a header is found by its name wherever it lies. Hidden files are left out, such as
// the "._" files that macOS adds to an archive.
static galvan_status_t list_folder(folder_t* folder, const char* path) {
  FTS* tree = fts_open((char*[]){(char*)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
  if (!tree) return gv_status_from_errno(errno, "cannot read '%s'", path);
  galvan_status_t status = NULL;
  for (FTSENT* entry; !status && (entry = fts_read(tree));) {
    if (entry->fts_level && entry->fts_name[0] == '.') {
      fts_set(tree, entry, FTS_SKIP);
    } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
      status = gv_status_from_errno(entry->fts_errno, "cannot read '%s'", entry->fts_path);
    } else if (entry->fts_info == FTS_D) {
      status = add_path(folder, &folder->include_directories, entry->fts_path);
    } else if (entry->fts_info != FTS_DP && gv_ends_with(entry->fts_name, ".metal")) {
      status = add_path(folder, &folder->sources, entry->fts_path);
    }
  }
  fts_close(tree);
  if (status || folder->sources.count) return status;
  return galvan_status_create(GALVAN_NOT_FOUND, "'%s' is a folder with no .metal file", path);
}

static galvan_status_t load_sources(galvan_device_t* device, const folder_t* folder,
                                    galvan_library_options_t options,
                                    galvan_library_t** out_library) {
  size_t count = folder->sources.count;
  galvan_library_t** parts = gv_allocate_array(count, sizeof *parts);
  galvan_status_t status = parts ? NULL : gv_out_of_memory();
  options.include_directories = folder->include_directories.items;
  options.include_directory_count = folder->include_directories.count;
  for (size_t i = 0; !status && i < count; i++) {
    options.path = folder->sources.items[i];
    if (options.on_include) options.on_include(options.on_include_user_data, options.path);
    status = galvan_library_load(NULL, options.path, &options, &parts[i]);
  }
  if (!status) status = galvan_library_link(device, parts, count, out_library);
  for (size_t i = 0; parts && i < count; i++) galvan_library_release(parts[i]);
  gv_free(parts);
  return status;
}

galvan_status_t gv_library_load_folder(galvan_device_t* device, const char* path,
                                       const galvan_library_options_t* options,
                                       galvan_library_t** out_library) {
  folder_t folder = {0};
  galvan_status_t status = NULL;
  for (size_t i = 0; !status && i < options->include_directory_count; i++) {
    status = add_path(&folder, &folder.include_directories, options->include_directories[i]);
  }
  if (!status) status = list_folder(&folder, path);
  if (!status) status = load_sources(device, &folder, *options, out_library);
  gv_free(folder.sources.items);
  gv_free(folder.include_directories.items);
  gv_arena_free(&folder.arena);
  return status;
}

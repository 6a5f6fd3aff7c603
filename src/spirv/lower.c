#include "spirv/lower.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"
#include "spirv/tools.h"

// SPIRV-Cross would change a name such as "main", so the kernel gets its own through `host_name`.
#define FUNCTION_NAME "spirv_entry_point"

static void append(void* text, const char* string) { gv_text_string(text, string); }

galvan_status_t gv_spirv_validate(const gv_spirv_module_t* module) {
  const gv_spirv_tools_t* tools;
  GALVAN_TRY(gv_spirv_tools_load(&tools));
  gv_text_t reason = {0};
  gv_text_string(&reason, "the SPIR-V module is invalid: ");
  gv_spirv_job_t job = {module->words, module->word_count, .write = append, .user_data = &reason};
  if (!tools->validate(&job)) return gv_text_to_error(&reason, GALVAN_INVALID_ARGUMENT);
  gv_text_free(&reason);
  return NULL;
}

// Resources ---------------------------------------------------------------------------------------

static uint64_t place_of(const gv_spirv_resource_t* resource) {
  return resource->is_push_constants ? UINT64_MAX
                                     : (uint64_t)resource->set << 32 | resource->binding;
}

static int compare_resources(const void* left, const void* right) {
  const gv_spirv_resource_t* a = *(const gv_spirv_resource_t* const*)left;
  const gv_spirv_resource_t* b = *(const gv_spirv_resource_t* const*)right;
  if (place_of(a) != place_of(b)) return place_of(a) < place_of(b) ? -1 : 1;
  return (a->id > b->id) - (a->id < b->id);
}

static const char* name_resource(gv_arena_t* arena, const gv_spirv_resource_t* resource) {
  if (gv_is_plain_name(resource->name)) return resource->name;
  if (resource->is_push_constants) return "push_constants";
  gv_text_t text = {0};
  gv_write_binding_name(&text, resource->set, resource->binding);
  const char* name = text.failed ? NULL : gv_arena_string(arena, text.data);
  gv_text_free(&text);
  return name;
}

// An index is the binding if that can be so for all in its table. Otherwise they are numbered in
// order of set and binding. Variables can share a binding.
static galvan_status_t number_table(size_t table, const gv_spirv_resource_t* const* sorted,
                                    size_t count, gv_spirv_placement_t* placements) {
  static const char* const names[] = {"buffers", "images", "samplers"};
  static const uint32_t limits[] = {GALVAN_PUSH_CONSTANT_INDEX, 128, 16};
  bool keeps_bindings = true;
  for (size_t i = 0; i < count && !sorted[i]->is_push_constants; ++i) {
    if (sorted[i]->has[table])
      keeps_bindings &= place_of(sorted[i]) < limits[table] && sorted[i]->count == 1;
  }
  uint64_t index = 0, end = 0, last_place = UINT64_MAX;
  for (size_t i = 0; i < count; ++i) {
    const gv_spirv_resource_t* resource = sorted[i];
    if (!resource->has[table]) continue;
    if (place_of(resource) != last_place) index = keeps_bindings ? resource->binding : end;
    last_place = place_of(resource);
    end = GV_MAX(end, index + resource->count);
    if (resource->is_push_constants) {
      index = GALVAN_PUSH_CONSTANT_INDEX;
    } else if (end > limits[table]) {
      return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                  "the module has more than the limit of %u %s", limits[table],
                                  names[table]);
    }
    placements[i].indices[table] = (uint32_t)index;
  }
  return NULL;
}

static galvan_status_t place_resources(gv_arena_t* arena, const gv_spirv_module_t* module,
                                       gv_spirv_job_t* job) {
  size_t count = 0;
  for (const gv_spirv_resource_t* resource = module->resources; resource; resource = resource->next)
    ++count;
  const gv_spirv_resource_t** sorted = gv_arena_allocate_array(arena, count + 1, sizeof(void*));
  gv_spirv_placement_t* placements = gv_arena_allocate_array(arena, count + 1, sizeof *placements);
  if (!sorted || !placements) return gv_out_of_memory();
  for (const gv_spirv_resource_t* resource = module->resources; resource;
       resource = resource->next) {
    sorted[job->placement_count++] = resource;
  }
  qsort(sorted, count, sizeof(void*), compare_resources);
  job->placements = placements;
  for (size_t i = 0; i < count; ++i) {
    const gv_spirv_resource_t* it = sorted[i];
    placements[i] = (gv_spirv_placement_t){it->id, it->is_push_constants, it->set, it->binding,
                                           name_resource(arena, it)};
    if (!placements[i].name) return gv_out_of_memory();
  }
  for (size_t table = 0; table < GV_SPIRV_TABLE_COUNT; ++table)
    GALVAN_TRY(number_table(table, sorted, count, placements));
  return NULL;
}

// The text ----------------------------------------------------------------------------------------

static void write_notes(gv_text_t* out, const gv_spirv_module_t* module,
                        const gv_spirv_entry_t* entry) {
  gv_notes_write_group_size(out, entry->group_size);
  for (const gv_spirv_constant_t* constant = module->constants; constant;
       constant = constant->next) {
    gv_notes_write_constant(out, constant->spec_id, constant->scalar, constant->name);
  }
}

// SPIRV-Cross writes a specialization constant that sizes no array as two lines:
//   constant T x_tmp [[function_constant(7)]];
//   constant T x = is_function_constant_defined(x_tmp) ? x_tmp : DEFAULT;
// This gives it the form of the others, a macro. Returns false if the lines are not so.
static bool rewrite_constant(gv_text_t* out, const char* declaration, const char* definition) {
  const char* test = definition ? strstr(definition, "is_function_constant_defined(") : NULL;
  const char* fallback = test ? strstr(test, " : ") : NULL;
  if (!fallback) return false;
  unsigned long id = strtoul(strchr(strstr(declaration, "[["), '(') + 1, NULL, 10);
  int head = (int)(test - definition);
  gv_text_format(out, "#ifdef " GV_CONSTANT_MACRO "%lu\n%.*s" GV_CONSTANT_MACRO "%lu;\n", id, head,
                 definition, id);
  gv_text_format(out, "#else\n%.*s%s\n#endif\n", head, definition, fallback + strlen(" : "));
  return true;
}

static char* take_line(char** rest) { return *rest && **rest ? strsep(rest, "\n") : NULL; }

static galvan_status_t rewrite(gv_text_t* out, char* text, const char* name) {
  for (char* line; (line = take_line(&text));) {
    if (gv_starts_with(line, "kernel void " FUNCTION_NAME)) {
      gv_text_string(out, "[[host_name(");
      gv_text_c_literal(out, name);
      gv_text_string(out, ")]] ");
    }
    bool is_constant = gv_starts_with(line, "constant ") && strstr(line, "[[function_constant(");
    if (is_constant && rewrite_constant(out, line, take_line(&text))) continue;
    if (is_constant || strstr(line, "is_function_constant_defined(")) {
      return galvan_status_create(GALVAN_UNSUPPORTED,
                                  "the specialization constants of '%s' share an id", name);
    }
    gv_text_format(out, "%s\n", line);
  }
  return NULL;
}

static galvan_status_t translate(const gv_spirv_module_t* module, const gv_spirv_entry_t* entry,
                                 gv_text_t* out) {
  const gv_spirv_tools_t* tools;
  GALVAN_TRY(gv_spirv_tools_load(&tools));
  gv_arena_t arena = {.block_size = 4096};
  gv_spirv_job_t job = {module->words,
                        module->word_count,
                        entry->name,
                        FUNCTION_NAME,
                        .lengths_index = GV_LENGTHS_INDEX,
                        .write = append,
                        .user_data = out};
  galvan_status_t status = place_resources(&arena, module, &job);
  if (!status && !tools->translate(&job)) {
    status = galvan_status_create(GALVAN_UNSUPPORTED, "SPIRV-Cross cannot turn '%s' into MSL: %s",
                                  entry->name, gv_text_get(out));
  }
  gv_arena_free(&arena);
  return status ? status : gv_text_status(out);
}

galvan_status_t gv_spirv_lower(const gv_spirv_module_t* module, const gv_spirv_entry_t* entry,
                               galvan_blob_t* out_text) {
  gv_text_t translated = {0}, out = {0};
  galvan_status_t status = translate(module, entry, &translated);
  write_notes(&out, module, entry);
  if (!status) status = rewrite(&out, translated.data, entry->name);
  gv_text_free(&translated);
  if (!status) return gv_text_finish(&out, out_text);
  gv_text_free(&out);
  return status;
}

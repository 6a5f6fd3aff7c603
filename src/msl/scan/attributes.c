#include "msl/scan/attributes.h"

#include "base/memory.h"

// Each name has a space on both sides.
static const char* const names_by_kind[] = {
    [GV_ATTRIBUTE_OTHER] =
        " buffer threadgroup kernel host_name function_constant id"
        " max_total_threads_per_threadgroup required_threads_per_threadgroup user_annotation"
        " maybe_unused unused nodiscard fallthrough deprecated noreturn likely unlikely visible"
        " stitchable raster_order_group"
        // Those of graphics and ray tracing, which share files with kernels.
        " alias_implicit_imageblock alias_implicit_imageblock_color amplification_count"
        " amplification_id attribute barycentric_coord base_instance base_vertex center_perspective"
        " center_no_perspective centroid_perspective centroid_no_perspective clip_distance color"
        " depth early_fragment_tests flat front_facing imageblock_data index instance_id invariant"
        " max_total_threadgroups_per_mesh_grid patch patch_id payload point_coord point_size"
        " position position_in_patch primitive_culled primitive_id render_target_array_index"
        " sample_id sample_mask sample_no_perspective sample_perspective stencil user vertex_id"
        " viewport_array_index accept_intersection continue_search direction distance geometry_id"
        " max_distance min_distance origin aligned __aligned__ packed __packed__ always_inline"
        " __always_inline__ noinline ext_vector_type __ext_vector_type__ packed_vector_type"
        " __packed_vector_type__ ",
    [GV_ATTRIBUTE_INPUT] =
        " thread_position_in_grid thread_position_in_threadgroup threadgroup_position_in_grid"
        " threads_per_grid threads_per_threadgroup dispatch_threads_per_threadgroup"
        " threadgroups_per_grid thread_index_in_threadgroup thread_index_in_simdgroup"
        " simdgroup_index_in_threadgroup simdgroups_per_threadgroup"
        " dispatch_simdgroups_per_threadgroup threads_per_simdgroup thread_execution_width"
        " thread_index_in_quadgroup quadgroup_index_in_threadgroup quadgroups_per_threadgroup"
        " dispatch_quadgroups_per_threadgroup grid_origin grid_size ",
    [GV_ATTRIBUTE_STAGE] = " vertex fragment mesh object intersection ",
    [GV_ATTRIBUTE_RESOURCE] = " texture sampler stage_in ",
};

static bool lists(const char* list, const char* name) {
  size_t length = strlen(name);
  for (const char* at = list + 1; length && (at = strstr(at, name)); at++) {
    if (at[-1] == ' ' && at[length] == ' ') return true;
  }
  return false;
}

gv_attribute_kind_t gv_attribute_kind(const char* name) {
  for (size_t kind = GV_ATTRIBUTE_OTHER; kind < GV_COUNT(names_by_kind); kind++) {
    if (lists(names_by_kind[kind], name)) return (gv_attribute_kind_t)kind;
  }
  return GV_ATTRIBUTE_UNKNOWN;
}

static bool find_list(const gv_outline_t* outline, gv_attribute_cursor_t* cursor) {
  while (!gv_is_empty(cursor->range)) {
    uint32_t at = cursor->range.begin;
    cursor->range.begin = gv_next(outline, at);
    bool is_gnu =
        gv_word(outline, at - 1) == GV_ATTRIBUTE && gv_word(outline, at) == GV_OPEN_PAREN &&
        gv_word(outline, at + 1) == GV_OPEN_PAREN && !gv_spelled(outline, at - 1, "alignas");
    if (is_gnu || gv_opens_attribute(outline, at)) {
      cursor->list = gv_inside(outline, at + 1);
      return true;
    }
  }
  return false;
}

bool gv_next_attribute(const gv_outline_t* outline, gv_attribute_cursor_t* cursor,
                       gv_attribute_t* out_attribute) {
  gv_range_t item = {0, 0};
  while (gv_is_empty(item)) {
    if (!gv_take_item(outline, &cursor->list, &item) && !find_list(outline, cursor)) return false;
  }
  if (gv_word(outline, item.begin + 1) == GV_SCOPE && item.begin + 2 < item.end) item.begin += 2;
  *out_attribute = (gv_attribute_t){.name = item.begin, .range = item};
  if (gv_word(outline, item.begin + 1) == GV_OPEN_PAREN) {
    out_attribute->arguments = gv_inside(outline, item.begin + 1);
  }
  return true;
}

gv_attribute_t gv_find_attribute(const gv_outline_t* outline, gv_range_t range, const char* name) {
  gv_attribute_cursor_t cursor = {range};
  for (gv_attribute_t attribute; gv_next_attribute(outline, &cursor, &attribute);) {
    if (gv_spelled(outline, attribute.name, name)) return attribute;
  }
  return (gv_attribute_t){GV_NOWHERE};
}

gv_attribute_t gv_find_attribute_of_kind(const gv_outline_t* outline, gv_range_t range,
                                         gv_attribute_kind_t kind) {
  gv_attribute_cursor_t cursor = {range};
  for (gv_attribute_t attribute; gv_next_attribute(outline, &cursor, &attribute);) {
    if (lists(names_by_kind[kind], gv_spelling(outline, attribute.name))) return attribute;
  }
  return (gv_attribute_t){GV_NOWHERE};
}

void gv_warn_of_attributes(gv_msl_context_t* context, const gv_outline_t* outline) {
  enum { MAX_WARNINGS = 100 };
  bool* seen = gv_msl_allocate(context, outline->atom_count + 1, sizeof(bool));
  int warnings = 0;
  for (uint32_t at = 0; at < outline->count; at++) {
    if (!gv_opens_attribute(outline, at)) continue;
    gv_attribute_cursor_t cursor = {{at, gv_next(outline, at)}};
    for (gv_attribute_t attribute; gv_next_attribute(outline, &cursor, &attribute);) {
      const gv_token_t* name = gv_token(outline, attribute.name);
      if (seen[name->atom->index] || gv_word(outline, attribute.name - 1) == GV_SCOPE) continue;
      seen[name->atom->index] = true;
      if (gv_attribute_kind(name->atom->text) != GV_ATTRIBUTE_UNKNOWN) continue;
      gv_msl_warn(context, name, "unknown attribute '%s' is ignored", name->atom->text);
      if (++warnings == MAX_WARNINGS) return;
    }
    at = outline->partners[at];
  }
}

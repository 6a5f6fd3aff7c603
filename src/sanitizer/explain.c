#include "sanitizer/explain.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "sanitizer/textures.h"

// In the words, '@' stands for the place in memory, '%' and '#' for the two operands, '*' for the
// site's subject, '$' for its size, '&' for its variable if that has a name, '^' for a texture,
// and '!' for the kernel of another dispatch.
static const struct {
  galvan_finding_kind_t kind;
  const char* words;
} causes[GV_CAUSE_COUNT] = {
    [GV_CAUSE_STRAY_WRITE] = {GALVAN_FINDING_OUT_OF_BOUNDS_WRITE, " of # bytes at @"},
    [GV_CAUSE_STRAY_READ] = {GALVAN_FINDING_OUT_OF_BOUNDS_READ, " of # bytes at @"},
    [GV_CAUSE_SUBSCRIPT_WRITE] = {GALVAN_FINDING_OUT_OF_BOUNDS_WRITE,
                                  " at index % of an array of #&"},
    [GV_CAUSE_SUBSCRIPT_READ] = {GALVAN_FINDING_OUT_OF_BOUNDS_READ,
                                 " at index % of an array of #&"},
    [GV_CAUSE_TENSOR_INDEX] = {GALVAN_FINDING_OUT_OF_BOUNDS_READ,
                               " or write at index % of a tensor whose extent is #"},
    [GV_CAUSE_LOCAL_WRITE] = {GALVAN_FINDING_OUT_OF_BOUNDS_WRITE,
                              " of $ bytes at offset % of the # bytes&"},
    [GV_CAUSE_LOCAL_READ] = {GALVAN_FINDING_OUT_OF_BOUNDS_READ,
                             " of $ bytes at offset % of the # bytes&"},
    [GV_CAUSE_RACE] = {GALVAN_FINDING_DATA_RACE, " at @"},
    [GV_CAUSE_WRITTEN_BESIDE] = {GALVAN_FINDING_DATA_RACE,
                                 " at @: a dispatch of '!' writes it, with no barrier between"},
    [GV_CAUSE_READ_BESIDE] = {GALVAN_FINDING_DATA_RACE,
                              " at @: a dispatch of '!' reads it, with no barrier between"},
    [GV_CAUSE_NO_FLAG] = {GALVAN_FINDING_NON_PORTABLE,
                          " sharing at @: the barrier between the accesses lacks the mem_flags for "
                          "this memory"},
    [GV_CAUSE_NO_FENCE] =
        {GALVAN_FINDING_NON_PORTABLE,
         " sharing at @: the atomic that hands it over needs a fence after it too"},
    [GV_CAUSE_PUN] = {GALVAN_FINDING_NON_PORTABLE,
                      " access at @: the thread wrote it as another type, and Apple's compiler may "
                      "reorder the two; use as_type"},
    [GV_CAUSE_LOCAL_PUN] = {GALVAN_FINDING_NON_PORTABLE,
                            " access as another type&: Apple's compiler assumes none; use as_type"},
    [GV_CAUSE_BOUND_TWICE] = {GALVAN_FINDING_NON_PORTABLE,
                              " access at @: the thread wrote it through another parameter, and "
                              "Apple's compiler assumes that no buffer is bound twice"},
    [GV_CAUSE_LOCK_STEP] = {GALVAN_FINDING_NON_PORTABLE,
                            " sharing at @: only lock-step orders these lanes; add a "
                            "simdgroup_barrier"},
    [GV_CAUSE_EARLY_LOAD] =
        {GALVAN_FINDING_NON_PORTABLE,
         " atomic load at @: another SIMD-group can still change it, with no barrier between"},
    [GV_CAUSE_UNINITIALIZED] = {GALVAN_FINDING_UNINITIALIZED,
                                " at @: no thread of the threadgroup had written it"},
    [GV_CAUSE_FRESH_BUFFER] = {GALVAN_FINDING_UNINITIALIZED,
                               " at @: nothing has written it since the buffer was made"},
    [GV_CAUSE_VARIABLE] = {GALVAN_FINDING_UNINITIALIZED,
                           " of a variable: nothing had set the value&"},
    [GV_CAUSE_NO_RETURN] = {GALVAN_FINDING_UNINITIALIZED,
                            " of a result: '*' ends without returning a value"},
    [GV_CAUSE_OTHER_BARRIER] = {GALVAN_FINDING_DIVERGENT,
                                " barrier: threads of one threadgroup wait at different barriers"},
    [GV_CAUSE_PARTIAL_MATRIX] = {GALVAN_FINDING_DIVERGENT,
                                 " matrix operation: it needs all 32 lanes of a SIMD-group, and "
                                 "has %"},
    [GV_CAUSE_INACTIVE_LANE] = {GALVAN_FINDING_NON_PORTABLE,
                                " shuffle: it takes the value of lane %, which is inactive"},
    [GV_CAUSE_MISALIGNED] = {GALVAN_FINDING_MISALIGNED, " at @: its type is aligned to # bytes"},
    [GV_CAUSE_CONST_WRITE] = {GALVAN_FINDING_CONST_WRITE,
                              " memory written at @, whose const was cast away"},
    [GV_CAUSE_READ_ONLY_WRITE] = {GALVAN_FINDING_READ_ONLY,
                                  " memory written at @, which was bound for reading"},
    [GV_CAUSE_CONSTANT_WRITE] = {GALVAN_FINDING_READ_ONLY,
                                 " memory written at @, in the constant address space"},
    [GV_CAUSE_OVERFLOW] = {GALVAN_FINDING_OVERFLOW, " of *"},
    [GV_CAUSE_WRAP] = {GALVAN_FINDING_WRAP, " of *"},
    [GV_CAUSE_DIVISION_BY_ZERO] = {GALVAN_FINDING_OVERFLOW, ": an integer division by zero"},
    [GV_CAUSE_LARGE_TANH] =
        {GALVAN_FINDING_NON_PORTABLE,
         " fast tanh of more than 43: Apple GPUs can give 0 or NaN; use precise::tanh"},
    [GV_CAUSE_LARGE_ANGLE] = {GALVAN_FINDING_NON_PORTABLE,
                              " fast sine or cosine of more than 2048: Metal promises no accuracy "
                              "there; use the precise one"},
    [GV_CAUSE_ABSENT_LANE] = {GALVAN_FINDING_NON_PORTABLE,
                              " shuffle: it names a lane past the end of its group"},
    [GV_CAUSE_VARYING_LANE] = {GALVAN_FINDING_NON_PORTABLE,
                               " broadcast: its lanes name different sources; use a shuffle"},
    [GV_CAUSE_UNWRITTEN_TEXEL] = {GALVAN_FINDING_UNINITIALIZED,
                                  " at @: nothing has written it since the texture was made"},
    [GV_CAUSE_MISFIT] = {GALVAN_FINDING_TEXTURE_TYPE, ": this call does not suit ^"},
};

static const char* const actions[GV_EVENT_COUNT] = {
    [GV_ON_READ] = "read",
    [GV_ON_WRITE] = "write",
    [GV_ON_ATOMIC_READ] = "atomic read",
    [GV_ON_ATOMIC_WRITE] = "atomic write",
    [GV_ON_ATOMIC_EXCHANGE] = "atomic exchange",
    [GV_ON_ATOMIC_UPDATE] = "atomic update",
    [GV_ON_SUBSCRIPT] = "subscript",
    [GV_ON_TENSOR_INDEX] = "subscript",
    [GV_ON_LOCAL_ACCESS] = "access",
    [GV_ON_BRANCH] = "branch",
    [GV_ON_UNWRITTEN] = "declaration",
    [GV_ON_BARRIER] = "barrier",
    [GV_ON_SHUFFLE] = "shuffle",
    [GV_ON_ABSENT_LANE] = "shuffle",
    [GV_ON_BROADCAST] = "broadcast",
};

galvan_finding_kind_t gv_cause_kind(gv_cause_t cause) { return causes[cause].kind; }

// Sites -------------------------------------------------------------------------------------------

static const gv_site_t* site_of(const gv_checker_t* checker, gv_stamp_t stamp) {
  return &checker->table->sites[gv_stamp_site(stamp)];
}

static void place_thread(const gv_checker_t* checker, gv_stamp_t stamp,
                         galvan_finding_site_t* site) {
  const gv_subject_t* subject = &checker->subject;
  uint64_t group = gv_clocks_group_at(&checker->clocks, stamp)->number;
  uint64_t row = group / subject->groups.x;
  site->threadgroup =
      (galvan_size_t){(uint32_t)(group % subject->groups.x), (uint32_t)(row % subject->groups.y),
                      (uint32_t)(row / subject->groups.y)};
  const galvan_size_t full = subject->group_size;
  uint32_t width = GV_MIN(full.x, subject->threads.x - site->threadgroup.x * full.x);
  uint32_t height = GV_MIN(full.y, subject->threads.y - site->threadgroup.y * full.y);
  uint32_t thread = gv_stamp_thread(stamp);
  site->thread = (galvan_size_t){thread % width, thread / width % height, thread / width / height};
}

static galvan_finding_site_t describe_side(const gv_checker_t* checker, gv_stamp_t stamp) {
  const gv_site_t* site = site_of(checker, stamp);
  galvan_finding_site_t side = {
      .action = actions[site->event] ? actions[site->event] : "operation",
      .file = gv_site_text(checker->table, site->file),
      .line = site->line,
      .column = site->column,
      .source = gv_site_text(checker->table, site->source),
  };
  if (!site->line) {
    const galvan_kernel_info_t* info = checker->subject.info;
    side.file = info->file ? info->file : "";
    side.line = info->line;
  }
  place_thread(checker, stamp, &side);
  return side;
}

// Messages ----------------------------------------------------------------------------------------

static void write_place(gv_text_t* text, const gv_note_t* note) {
  const gv_binding_t* binding = note->binding;
  if (!binding) {
    gv_text_string(text, "an address outside every binding and declared use");
    return;
  }
  if (binding->texture && note->a - binding->start < binding->size) {
    gv_texel_describe(text, binding->texture, note->a);
    gv_text_format(text, *binding->name ? " of '%s'" : " of a used texture%s", binding->name);
    return;
  }
  gv_text_format(text, "offset %" PRId64 " of ", (int64_t)(note->a - binding->start));
  if (*binding->name) gv_text_format(text, "'%s'", binding->name);
  if (!*binding->name) gv_text_string(text, "a used range");
  if (note->cause == GV_CAUSE_STRAY_READ || note->cause == GV_CAUSE_STRAY_WRITE) {
    gv_text_format(text, ", which has %zu bytes", binding->size);
  }
}

static void write_texture(gv_text_t* text, const gv_binding_t* binding) {
  if (!binding) {
    gv_text_string(text, "its texture");
    return;
  }
  const galvan_texture_info_t* info = &binding->texture->info;
  gv_text_format(text, "a %s of %s", galvan_texture_type_name(info->type),
                 galvan_format_info(info->format)->name);
}

static void write_message(gv_text_t* text, const gv_checker_t* checker, const gv_note_t* note) {
  const gv_site_t* site = site_of(checker, note->stamp);
  const char* subject = gv_site_text(checker->table, site->subject);
  gv_text_string(text, gv_finding_kinds[causes[note->cause].kind].title);
  for (const char* words = causes[note->cause].words; *words; words++) {
    switch (*words) {
      case '@': write_place(text, note); break;
      case '%': gv_text_format(text, "%" PRId64, (int64_t)note->a); break;
      case '#': gv_text_format(text, "%" PRIu64, note->b); break;
      case '$': gv_text_format(text, "%" PRIu32, site->size); break;
      case '^': write_texture(text, note->binding); break;
      case '!': gv_text_string(text, checker->subject.footprints->kernels[note->b - 1]); break;
      case '*': gv_text_string(text, subject); break;
      case '&':
        if (*subject) gv_text_format(text, " in '%s'", subject);
        break;
      default: gv_text_char(text, *words);
    }
  }
}

galvan_status_t gv_explain_note(const gv_checker_t* checker, const gv_note_t* note,
                                galvan_finding_level_t level, galvan_findings_t* findings) {
  const galvan_finding_site_t self = describe_side(checker, note->stamp);
  gv_stamp_t other_stamp = note->other ? note->other : note->used_at;
  galvan_finding_site_t other = describe_side(checker, other_stamp);
  if (note->use == GV_IN_ADDRESS) other.action = "address";
  gv_text_t message = {0};
  write_message(&message, checker, note);
  if (!note->use && gv_finding_can_be_dropped(causes[note->cause].kind)) {
    gv_text_string(&message, "; its value is dropped");
  }
  const galvan_finding_t finding = {
      .kind = causes[note->cause].kind,
      .level = level,
      .kernel = checker->subject.info->name,
      .message = gv_text_get(&message),
      .parameter = note->binding ? note->binding->name : "",
      .offset = note->binding ? (int64_t)(note->a - note->binding->start) : 0,
      .count = note->count,
      .site = &self,
      .other = other_stamp ? &other : NULL,
  };
  galvan_status_t status = gv_text_status(&message);
  if (!status) status = gv_findings_add(findings, &finding);
  gv_text_free(&message);
  return status;
}

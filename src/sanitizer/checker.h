// Checking one dispatch. The kernel tells the checker of every access and synchronisation, for a
// SIMD-group at a time. The checker runs on the kernel's stack and can be abandoned at any point,
// so it only writes to memory that was set aside before; explain.c makes findings of its notes
// later.
#ifndef GALVAN_SANITIZER_CHECKER_H
#define GALVAN_SANITIZER_CHECKER_H

#include "base/arena.h"
#include "sanitizer/sanitizer.h"
#include "sanitizer/shadow.h"
#include "sanitizer/sites.h"
#include "sanitizer/subject.h"

// For a function whose loops over the lanes gain from the widest vectors.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__clang__)
#define GV_WIDE_LOOPS \
  __attribute__((target_clones("arch=x86-64-v4", "avx2", "default"), optimize("O3")))
#else
#define GV_WIDE_LOOPS
#endif

// In order of preference, among bindings of the same bytes.
typedef enum gv_permission_t {
  GV_WRITABLE,
  GV_DECLARED_CONST,
  GV_DECLARED_READ_ONLY,
  GV_CONSTANT_MEMORY,
} gv_permission_t;

// Bytes that the kernel may touch.
typedef struct gv_binding_t {
  uintptr_t start;
  size_t size;
  const char* name;  // Empty for a used range.
  gv_permission_t permission;
  gv_scope_t scope;
  gv_shadow_t* shadow;                      // Shared by bindings that overlap.
  const galvan_backend_texture_t* texture;  // If these are its texels.
  struct gv_footprint_t** footprints;       // If other dispatches run beside this one.
  struct gv_fresh_t* fresh;                 // If some of its buffer may not have been written.
  size_t lead;                              // The bytes before the address that the kernel gets.
} gv_binding_t;

// What has happened at a site.
typedef struct gv_site_state_t {
  const gv_binding_t* binding;  // The last that a pointer of unknown origin reached.
  uint64_t pointer, origin;     // The last question of GV_ON_POINTER, and its answer.
  struct gv_note_t* notes;
} gv_site_state_t;

// The ways in which a finding comes about; explain.c has each one's kind and words.
typedef enum gv_cause_t {
  GV_CAUSE_STRAY_WRITE,
  GV_CAUSE_STRAY_READ,
  GV_CAUSE_SUBSCRIPT_WRITE,
  GV_CAUSE_SUBSCRIPT_READ,
  GV_CAUSE_TENSOR_INDEX,
  GV_CAUSE_LOCAL_WRITE,
  GV_CAUSE_LOCAL_READ,
  GV_CAUSE_RACE,
  GV_CAUSE_WRITTEN_BESIDE,
  GV_CAUSE_READ_BESIDE,
  GV_CAUSE_NO_FLAG,
  GV_CAUSE_NO_FENCE,
  GV_CAUSE_PUN,
  GV_CAUSE_LOCAL_PUN,
  GV_CAUSE_BOUND_TWICE,
  GV_CAUSE_LOCK_STEP,
  GV_CAUSE_EARLY_LOAD,
  GV_CAUSE_UNINITIALIZED,
  GV_CAUSE_FRESH_BUFFER,
  GV_CAUSE_VARIABLE,
  GV_CAUSE_NO_RETURN,
  GV_CAUSE_OTHER_BARRIER,
  GV_CAUSE_PARTIAL_MATRIX,
  GV_CAUSE_INACTIVE_LANE,
  GV_CAUSE_MISALIGNED,
  GV_CAUSE_CONST_WRITE,
  GV_CAUSE_READ_ONLY_WRITE,
  GV_CAUSE_CONSTANT_WRITE,
  GV_CAUSE_OVERFLOW,
  GV_CAUSE_WRAP,
  GV_CAUSE_DIVISION_BY_ZERO,
  GV_CAUSE_LARGE_TANH,
  GV_CAUSE_LARGE_ANGLE,
  GV_CAUSE_ABSENT_LANE,
  GV_CAUSE_VARYING_LANE,
  GV_CAUSE_UNWRITTEN_TEXEL,
  GV_CAUSE_MISFIT,
  GV_CAUSE_COUNT,
} gv_cause_t;

static inline bool gv_cause_strays(gv_cause_t cause) {
  return cause == GV_CAUSE_STRAY_READ || cause == GV_CAUSE_SUBSCRIPT_READ ||
         cause == GV_CAUSE_LOCAL_READ || cause == GV_CAUSE_TENSOR_INDEX;
}

// What became of the value of a bad read.
typedef enum gv_use_t { GV_DROPPED, GV_USED, GV_STORED, GV_BRANCHED_ON, GV_IN_ADDRESS } gv_use_t;

typedef struct gv_note_t {
  gv_cause_t cause;
  gv_stamp_t stamp;
  gv_stamp_t other;
  const gv_binding_t* binding;
  uint64_t a;  // The event's own operands: for an access, its address and size.
  uint64_t b;
  uint64_t count;
  gv_use_t use;  // The first, and where it was.
  gv_stamp_t used_at;
  uint8_t taint;
  struct gv_note_t* next;  // Of the same site.
} gv_note_t;

// One event, as the kernel tells it.
typedef struct gv_call_t {
  const gv_site_t* site;
  gv_stamp_t stamp;  // Of lane 0.
  uint32_t simdgroup;
  uint32_t lanes;
  const uint64_t* a;
  uint64_t* b;
} gv_call_t;

static inline gv_stamp_t gv_call_stamp(const gv_call_t* call, uint32_t lane) {
  return call->stamp + gv_stamp(0, 0, lane);
}

static inline size_t gv_call_size(const gv_call_t* call, uint32_t lane) {
  return call->site->size ? call->site->size : call->b[lane] >> 32;
}

#define GV_EACH_LANE(lane, lanes)                                            \
  for (uint32_t lane##_rest = (lanes), lane;                                 \
       lane##_rest && ((lane) = (uint32_t)__builtin_ctz(lane##_rest), true); \
       lane##_rest &= lane##_rest - 1)

// The last barrier that a SIMD-group reached, and its lanes that did not.
typedef struct gv_arrival_t {
  gv_stamp_t stamp;
  uint32_t absent_lanes;
} gv_arrival_t;

// Reads of threadgroup memory that conflict with nothing so far. They are only remembered if a
// write comes before the next barrier.
typedef struct gv_waiting_read_t {
  gv_stamp_t stamp;
  const gv_binding_t* binding;
  uint32_t lanes, size;
  uint16_t offsets[32];
} gv_waiting_read_t;

enum { GV_MAX_NOTES = 8192, GV_MAX_WAITING_READS = 32 << 10, GV_MAX_LOCALS = 4096 };

// For taints that leave a function, or lie in a variable whose address escapes.
typedef struct gv_thread_t {
  uint64_t slots[GV_CALL_SLOTS];
  uint64_t local_count;
  uint64_t locals[GV_MAX_LOCALS];
} gv_thread_t;

typedef struct gv_checker_t {
  gv_subject_t subject;
  const gv_site_table_t* table;
  gv_sanitizer_t* sanitizer;
  struct gv_checker_t* next_member;  // Of the crew.
  galvan_finding_level_t levels[GV_CAUSE_COUNT];
  galvan_finding_level_t dropped_levels[GV_CAUSE_COUNT];
  gv_arena_t arena;
  gv_binding_t*
      bindings;  // In the order of their origins, and then the used ranges and the textures.
  size_t binding_count;
  gv_shadow_t* shadows;
  size_t shadow_count;

  gv_note_t* last_stray_read;
  gv_stamp_t barrier;  // The first thread to reach the one that is filling.
  uint32_t barrier_scopes;
  uint32_t waiting_simdgroups;
  uint32_t waiting_read_count;
  uint32_t variable_taint_count, taint_count;
  bool has_lost_locals;
  uint32_t note_count;
  gv_arrival_t arrivals[32];
  unsigned char values[32][GV_MAX_VALUE_SIZE];  // Of the next wide write, by lane.
  uint64_t taints[32];                          // The same.
  uint64_t answers[32];  // To the access that is being checked. The other lanes get 0.
  uint32_t answered_lanes;
  uint32_t variable_sites[256];  // By taint.
  gv_note_t* tainted[256];
  gv_thread_t* threads;  // NULL if the kernel needs none.
  gv_clocks_t clocks;
  gv_site_state_t sites[GV_MAX_SITES];
  gv_waiting_read_t waiting_reads[GV_MAX_WAITING_READS];
  gv_note_t notes[GV_MAX_NOTES];
} gv_checker_t;

// `arguments` has the address that the kernel gets for each of its parameters.
galvan_status_t gv_checker_create(gv_sanitizer_t* sanitizer, const gv_subject_t* subject,
                                  void* const* arguments, gv_checker_t** out_checker);

// What `metal.check` calls. A result other than 0 means that the kernel must not go on.
int gv_checker_hear(void* state, uint32_t site, uint32_t simdgroup, uint32_t lanes,
                    const uint64_t a[32], uint64_t b[32]);

// Publishes the findings and destroys the checker. `status` is the run's own, and the result is the
// dispatch's.
galvan_status_t gv_checker_finish(gv_checker_t* checker, galvan_status_t status, bool has_faulted);

void gv_checker_destroy(gv_checker_t* checker);

// Between the checker's own files -----------------------------------------------------------------

// Counts `note`, and keeps it if it is the first of its sort. NULL if it is silenced.
gv_note_t* gv_checker_note(gv_checker_t* checker, const gv_note_t* note);

// The origin of a pointer that was not seen being made.
uint64_t gv_checker_guess_origin(gv_checker_t* checker, const gv_call_t* call, uintptr_t pointer);

// Checks an access of each lane. Returns false if one must not happen.
bool gv_checker_access(gv_checker_t* checker, gv_call_t* call);

// The bytes that a lane is about to write, or NULL if they are not known.
static inline const unsigned char* gv_checker_value(const gv_checker_t* checker,
                                                    const gv_call_t* call, uint32_t lane) {
  const gv_site_t* site = call->site;
  if (!gv_has_value(site->event, site->size)) return NULL;
  return site->size <= 4 ? (const unsigned char*)&call->b[lane] + 4 : checker->values[lane];
}

// Accesses that lie inside `binding`, checked against earlier ones and remembered. Each of `lanes`
// touches `size` bytes at its entry of `addresses`.
typedef struct gv_accesses_t {
  const gv_call_t* call;
  const gv_binding_t* binding;
  uint32_t lanes;
  const uint64_t* addresses;
  size_t size;
  bool is_run;  // Each lane's bytes follow those of the one before, and all 32 take part.
  uint32_t tainted_lanes;  // Those that store a bad value.
} gv_accesses_t;

void gv_checker_read(gv_checker_t* checker, const gv_accesses_t* reads);
void gv_checker_write(gv_checker_t* checker, const gv_accesses_t* writes);

// At a barrier, and between threadgroups.
void gv_checker_forget_waiting_reads(gv_checker_t* checker);

// Gives up a run that is shared between threads. Does nothing to any other.
void gv_checker_give_up(gv_checker_t* checker);

#endif  // GALVAN_SANITIZER_CHECKER_H

// What a kernel built for the sanitizer says of itself. The compiler's passes write this table, and
// the checker reads it.
//
// A site is a call of `metal.check`, which passes the site's number and two operands for each lane.
// Some sites get an answer for each lane.
//
// A taint is a byte that says where a bad value came from, and 0 for a good value. "Taints" are up
// to 8 of them in one number: the first for the value's first `granule` bytes, and so on.
#ifndef GALVAN_SANITIZER_SITES_H
#define GALVAN_SANITIZER_SITES_H

#include <stdbool.h>
#include <stdint.h>

#define GV_SITES_SYMBOL "galvan_sites"

typedef enum gv_event_t {
  // Accesses to memory that threads share. The first operand is the address. The second has the
  // parts that GV_ORIGIN_BITS begins. One that reads is answered with the taints of what it reads.
  GV_ON_READ,
  GV_ON_WRITE,
  GV_ON_ATOMIC_READ,
  GV_ON_ATOMIC_WRITE,
  GV_ON_ATOMIC_EXCHANGE,
  GV_ON_ATOMIC_UPDATE,
  // The 16 bytes, from the site's `offset` on, of the value of the wider write that comes next.
  GV_ON_VALUE,
  GV_ON_TAINTS,   // The taints of the write that comes next, if it has any.
  GV_ON_POINTER,  // A pointer that was not seen being made. The answer is its origin.

  // Faults that the kernel finds itself. Only the lanes that have the fault take part. The first
  // two, if they read, are answered with a taint.
  GV_ON_SUBSCRIPT,     // The index and the array's length.
  GV_ON_LOCAL_ACCESS,  // The offset in a thread's own variable, and that variable's size.
  GV_ON_OVERFLOW,
  GV_ON_WRAP,
  GV_ON_DIVISION_BY_ZERO,
  GV_ON_LARGE_TANH,
  GV_ON_LARGE_ANGLE,
  GV_ON_PUN,
  GV_ON_TENSOR_INDEX,  // The index and the tensor's extent.
  GV_ON_ABSENT_LANE,   // The lane that a shuffle names, and the width of its group.
  GV_ON_BROADCAST,     // The same, from all lanes. It is a fault if those of a group disagree.
  GV_ON_MISFIT,        // The address of the texels of a texture that has another type or format.

  // Following bad values.
  GV_ON_BRANCH,        // The taint of its condition.
  GV_ON_ADDRESS,       // The taint of an address in a thread's own memory.
  GV_ON_UNWRITTEN,     // Never called. It describes a variable, whose taint is the site's `offset`.
  GV_ON_PASS,          // Taints that go into a call or out of it, in the slot that `offset` names.
  GV_ON_TAKE,          // Is answered with those.
  GV_ON_LOCAL_TAINTS,  // The address and size of taints, one for each byte. Is answered with them.
  GV_ON_LOCAL,         // A thread's variable whose address escapes, as GV_EXTENT_SHIFT has it.
  GV_ON_LEAVE,         // A function returns, which had `size` of those.
  GV_ON_LOCAL_POINTER,  // Is answered with the variable that it points into, or 0.

  // Lanes are about to do one of these. The last four have the taints of their operands second, and
  // are answered with those of their result.
  GV_ON_FENCE,         // Its mem_flags and thread_scope.
  GV_ON_BARRIER,       // Its mem_flags.
  GV_ON_SIMD_BARRIER,  // Its mem_flags.
  GV_ON_REDUCE,        // Among `size` lanes.
  GV_ON_SCAN,          // The same. The first operand is whether it includes the lane itself.
  GV_ON_SHUFFLE,       // The lane that it reads.
  GV_ON_MATRIX,        // The two elements of A, of B and of C, if it is a product.

  // Each threadgroup starts with these.
  GV_ON_START,     // The threadgroup's position: x and y in the halves of the first, then z.
  GV_ON_VARIABLE,  // A variable's address and its origin.
  GV_EVENT_COUNT,
} gv_event_t;

// An origin numbers the memory that a pointer was made from. The kernel's parameters come first, in
// order, and then its variables.
enum { GV_ORIGIN_UNKNOWN, GV_FIRST_ORIGIN };

// As Metal's mem_flags and thread_scope have them.
enum { GV_ALL_MEMORY = 7, GV_THREAD_SCOPE_DEVICE = 2 };

enum { GV_MAX_VALUE_SIZE = 256, GV_CALL_SLOTS = 64 };

// An access's second operand has the pointer's origin, its taint, and a taint of what is written.
// Its high half is the value of a write of up to 4 bytes, or the access's size if the site has
// none.
enum { GV_ORIGIN_BITS = 16, GV_ADDRESS_TAINT = 16, GV_VALUE_TAINT = 24 };

// Variables have the taints up to this one, which the rest share. The checker gives out the others.
enum { GV_LAST_VARIABLE_TAINT = 192 };

// A thread's variable as one number: its address, and its size in the bits from here on. As many
// bytes follow it, which hold its taints.
enum { GV_EXTENT_SHIFT = 48, GV_LARGEST_EXTENT = 0xffff };

// Of an access.
static inline bool gv_event_writes(uint32_t event) {
  return event != GV_ON_READ && event != GV_ON_ATOMIC_READ;
}

static inline bool gv_event_reads(uint32_t event) {
  return event != GV_ON_WRITE && event != GV_ON_ATOMIC_WRITE;
}

// Whether the checker is told what an access stores.
static inline bool gv_has_value(uint32_t event, uint32_t size) {
  return (event == GV_ON_WRITE || event == GV_ON_ATOMIC_WRITE) && size && size <= GV_MAX_VALUE_SIZE;
}

enum {
  GV_SITE_WRITES = 1,       // Of a subscript or a local access.
  GV_SITE_UPDATES = 2,      // A write of a value computed from the old one, or the read before it.
  GV_SITE_COPIES = 4,       // A read of part of a struct that is only copied, perhaps its padding.
  GV_SITE_THREADGROUP = 8,  // A variable or an access is in threadgroup memory.
  GV_SITE_VOLATILE = 16,
  GV_SITE_WHOLE = 32,     // A read of a whole struct, with its padding.
  GV_SITE_USES = 64,      // A read whose value is not followed, and counts as used.
  GV_SITE_DECIDES = 128,  // An atomic read whose value can change what its thread does next.
  GV_SITE_RESULT = 256,   // An unwritten variable is the result of the function `subject`.
  GV_SITE_NAN = 512,      // A read of half or bfloat.
};

// Texts are offsets into those that follow the sites.
typedef struct gv_site_t {
  uint32_t event;
  uint32_t flags;
  uint32_t size;       // Of an access or a variable, in bytes.
  uint32_t offset;     // Of those bytes in the value that is accessed.
  uint32_t alignment;  // Of that value's type.
  uint32_t granule;    // 0 if one taint stands for all the bytes.
  uint32_t origin;     // Of an access, if it is always the same.
  uint32_t type;       // Of an access that may alias only those of the same. Otherwise 0.
  uint32_t subject;    // A variable's name, or arithmetic in words; or empty.
  // The user's code that is responsible. The line is 0 if there is none.
  uint32_t file;
  uint32_t line;
  uint32_t column;
  uint32_t source;  // The line's text.
} gv_site_t;

// The variables' sites come first, in the order of their origins.
typedef struct gv_site_table_t {
  uint32_t site_count;
  uint32_t variable_count;
  gv_site_t sites[];
} gv_site_table_t;

static inline const char* gv_site_text(const gv_site_table_t* table, uint32_t offset) {
  return (const char*)&table->sites[table->site_count] + offset;
}

#endif  // GALVAN_SANITIZER_SITES_H

// A module of PTX as lines, with just enough known of each to rewrite it safely. The library's
// inline assembly marks its lines for the passes with comments that begin "// galvan.".
#ifndef GALVAN_DRIVERS_CUDA_PTX_PROGRAM_H
#define GALVAN_DRIVERS_CUDA_PTX_PROGRAM_H

#include "base/arena.h"
#include "base/map.h"
#include "base/text.h"

// An integer modulo 2^32, as a constant and a sum of multiples of unknowns. That sum is kept as the
// same multiples of 64-bit hashes of the unknowns.
typedef struct gv_ptx_sum_t {
  uint64_t unknowns;
  uint32_t constant;
} gv_ptx_sum_t;

// A register, a variable's address or an integer. Each register and variable has only one.
typedef struct gv_ptx_operand_t {
  const char* name;
  bool is_integer;
  uint64_t integer;
  size_t mentions;  // In the whole function.
  size_t writes;
  struct gv_ptx_line_t* writer;  // The last line that writes it.
  unsigned zeros;                // How many of its lowest bits are always zero.
  unsigned readers;              // The kinds that negations.c looks for.
  struct gv_ptx_tile_t* tile;    // Set if only `ldmatrix` writes it.
  gv_ptx_sum_t sum;              // Only for a register with one writer.
  const uint32_t* samples;  // What it might hold in each lane of the first warp; NULL if unknown.
} gv_ptx_operand_t;

typedef struct gv_ptx_mention_t {
  struct gv_ptx_mention_t* next;
  gv_ptx_operand_t* operand;
  bool may_write;
} gv_ptx_mention_t;

enum { GV_PTX_MAX_OPERANDS = 6, GV_PTX_LANES = 32 };

// The integer instructions that addresses are made of.
typedef enum gv_ptx_operation_t {
  GV_PTX_OTHER,
  GV_PTX_COPY,  // Or a conversion.
  GV_PTX_ADD,
  GV_PTX_SUBTRACT,
  GV_PTX_MULTIPLY,
  GV_PTX_MULTIPLY_ADD,
  GV_PTX_DIVIDE,
  GV_PTX_REMAINDER,
  GV_PTX_AND,
  GV_PTX_OR,
  GV_PTX_XOR,
  GV_PTX_MIN,
  GV_PTX_MAX,
  GV_PTX_SELECT,
  GV_PTX_SHIFT_LEFT,
  GV_PTX_SHIFT_RIGHT,
  GV_PTX_INSERT_BITS,
  GV_PTX_EXTRACT_BITS,
  GV_PTX_PERMUTE_BYTES,
} gv_ptx_operation_t;

// What a line may do to memory. One that orders memory, or ends a block, may do it all.
enum {
  GV_PTX_READS_DEVICE = 1,
  GV_PTX_WRITES_DEVICE = 2,
  GV_PTX_READS_THREADGROUP = 4,
  GV_PTX_WRITES_THREADGROUP = 8,
  GV_PTX_ANY_EFFECT = 15,
};

typedef struct gv_ptx_line_t {
  const char* text;  // Empty once it is dropped.
  gv_text_t added;   // What passes put after it.
  size_t block;      // The same for lines that always run together.
  bool ends_block;
  unsigned effects;
  gv_ptx_mention_t* mentions;  // Of registers.
  // For a line that is one unconditional instruction: "add.s32" and its operands, where a list
  // counts as its members and an address as a base and an offset. A mark with operands stands for
  // its whole line, as in "galvan.tile".
  const char* opcode;
  gv_ptx_operation_t operation;
  gv_ptx_operand_t* operands[GV_PTX_MAX_OPERANDS];
  size_t operand_count;
} gv_ptx_line_t;

typedef struct gv_ptx_program_t {
  gv_arena_t arena;
  gv_ptx_line_t* lines;
  size_t line_count;
  int capability;
  bool is_changed;
  bool failed;  // Out of memory.
} gv_ptx_program_t;

void gv_ptx_read(gv_ptx_program_t* program, const char* ptx);
void gv_ptx_free(gv_ptx_program_t* program);

// Moves `text` to the end of the line. What was read of the line stays as it is.
void gv_ptx_append(gv_ptx_program_t* program, gv_ptx_line_t* line, gv_text_t* text);
// The same, in place of the line's own text.
void gv_ptx_replace(gv_ptx_program_t* program, gv_ptx_line_t* line, gv_text_t* text);

// Sends the line's 16- or 32-bit result through a permutation of bytes that changes nothing. The
// assembler does not see through that, and so cannot fuse the line with its readers.
void gv_ptx_hide_result(gv_ptx_program_t* program, gv_ptx_line_t* line);

// instructions.c ----------------------------------------------------------------------------------

gv_ptx_operation_t gv_ptx_find_operation(const gv_ptx_line_t* line);

unsigned gv_ptx_find_effects(const gv_ptx_line_t* line);
bool gv_ptx_writes(const gv_ptx_line_t* line, const gv_ptx_operand_t* operand);

// A load or a store of registers. Sizes are in bytes.
typedef struct gv_ptx_access_t {
  gv_ptx_line_t* line;
  gv_ptx_operand_t* base;
  int64_t offset;
  gv_ptx_operand_t* const* values;
  unsigned size;
  unsigned element_size;
  unsigned register_size;  // At least an element's.
  bool is_signed;
} gv_ptx_access_t;

// Whether `line` is such an access, with no modifier but those in `start`, such as "st.shared".
bool gv_ptx_find_access(gv_ptx_line_t* line, const char* start, gv_ptx_access_t* out_access);

// samples.c: runs the line on its operands' samples. These are guesses, which may decide what is
// fast but never what is right.
void gv_ptx_sample(gv_ptx_program_t* program, const gv_ptx_line_t* line);

// alignment.c and sums.c: these fill in each operand's `zeros` and then its `sum`.
void gv_ptx_find_alignments(gv_ptx_program_t* program);
void gv_ptx_find_sums(gv_ptx_program_t* program);

// tiles.c -----------------------------------------------------------------------------------------

// Whether the register "NAME_turned" holds the tile's transpose at `line`.
bool gv_ptx_has_turned(const gv_ptx_operand_t* tile, const gv_ptx_line_t* line);

// Loads 2 or 4 tiles, or their transposes, with one instruction if that is possible and none was
// yet.
void gv_ptx_load_together(gv_ptx_program_t* program, gv_ptx_operand_t* const* tiles, size_t count,
                          bool are_turned);

// The passes, in their order ----------------------------------------------------------------------

void gv_ptx_guard_extremes(gv_ptx_program_t* program);
void gv_ptx_hide_negations(gv_ptx_program_t* program);
void gv_ptx_drop_votes(gv_ptx_program_t* program);
void gv_ptx_load_tiles(gv_ptx_program_t* program);
void gv_ptx_join_products(gv_ptx_program_t* program);
void gv_ptx_widen_conversions(gv_ptx_program_t* program);
void gv_ptx_widen_accesses(gv_ptx_program_t* program);
void gv_ptx_spread_stores(gv_ptx_program_t* program);

#endif  // GALVAN_DRIVERS_CUDA_PTX_PROGRAM_H

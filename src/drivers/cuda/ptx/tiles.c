// A product wants its B transposed, which costs more than loading it. `ldmatrix` reads a tile
// either way round, but only from rows that are aligned to 16 bytes.
//
// After a load from threadgroup memory, stdlib/cuda/matrix.h passes the tile through a line marked
// "galvan.tile TILE, ROW;" or "galvan.tile.trans TILE, ROW;", where ROW is the address of the row
// that this lane would name to `ldmatrix`. Where that is aligned, this pass loads the tile again,
// both ways. The assembler then drops the first load, and whichever new one is unused.
#include <inttypes.h>

#include "base/memory.h"
#include "base/strings.h"
#include "drivers/cuda/ptx/program.h"

enum { ROW_ZEROS = 4, MAX_DISTANCE = 4096 };

typedef struct gv_ptx_tile_t {
  gv_ptx_line_t* line;
  const gv_ptx_operand_t* row;
  bool transposes;
  size_t epoch;       // The same for loads in one block with no store or barrier between them.
  bool is_joined[2];  // Upright, and turned.
} gv_ptx_tile_t;

static bool is_tile(const gv_ptx_line_t* line) {
  return line->opcode && gv_starts_with(line->opcode, "galvan.tile") && line->operand_count == 2;
}

static bool is_aligned_tile(const gv_ptx_line_t* line) {
  return is_tile(line) && line->operands[1]->zeros >= ROW_ZEROS;
}

// All of the instruction but its address.
static void write_load(gv_text_t* text, gv_ptx_operand_t* const* tiles, size_t count,
                       bool transposes, bool are_turned) {
  gv_text_format(text, " ldmatrix.sync.aligned.m8n8.x%zu%s.shared.b16 ", count,
                 transposes != are_turned ? ".trans" : "");
  for (size_t i = 0; i < count; i++) {
    gv_text_format(text, "%s%s%s", i ? ", " : "{", tiles[i]->name, are_turned ? "_turned" : "");
  }
  gv_text_string(text, "}, ");
}

static void load_tile(gv_ptx_program_t* program, gv_ptx_tile_t tile) {
  gv_ptx_operand_t* result = tile.line->operands[0];
  gv_text_t text = {0};
  write_load(&text, &result, 1, tile.transposes, false);
  gv_text_format(&text, "[%s];", tile.row->name);
  if (result->writes == 1) {
    gv_text_format(&text, " .reg .b32 %s_turned;", result->name);
    write_load(&text, &result, 1, tile.transposes, true);
    gv_text_format(&text, "[%s];", tile.row->name);
    result->tile = gv_arena_allocate(&program->arena, sizeof tile);
    program->failed |= !result->tile;
    if (result->tile) *result->tile = tile;
  }
  gv_ptx_replace(program, tile.line, &text);
}

static bool has_tiles(const gv_ptx_program_t* program) {
  for (size_t i = 0; i < program->line_count; i++) {
    if (is_tile(&program->lines[i])) return true;
  }
  return false;
}

void gv_ptx_load_tiles(gv_ptx_program_t* program) {
  if (!has_tiles(program)) return;
  gv_ptx_find_alignments(program);
  gv_ptx_find_sums(program);
  size_t epoch = 0;
  for (gv_ptx_line_t* line = program->lines; line < program->lines + program->line_count; line++) {
    epoch += (line->effects & GV_PTX_WRITES_THREADGROUP) != 0;
    if (!is_aligned_tile(line)) continue;
    load_tile(program, (gv_ptx_tile_t){.line = line,
                                       .row = line->operands[1],
                                       .transposes = gv_ends_with(line->opcode, ".trans"),
                                       .epoch = epoch});
  }
}

bool gv_ptx_has_turned(const gv_ptx_operand_t* tile, const gv_ptx_line_t* line) {
  return tile->tile && tile->tile->line < line;
}

// Several tiles at once ---------------------------------------------------------------------------

// A row that is written further down is from a loop's last turn.
static bool has_current_row(const gv_ptx_line_t* line) {
  return line->operands[1]->writes == 1 && line->operands[1]->writer < line;
}

static bool are_a_constant_apart(const gv_ptx_line_t* line, const gv_ptx_line_t* other) {
  return has_current_row(line) && has_current_row(other) &&
         line->operands[1]->sum.unknowns == other->operands[1]->sum.unknowns;
}

static uint32_t distance(const gv_ptx_operand_t* from, const gv_ptx_operand_t* to) {
  return to->tile->row->sum.constant - from->tile->row->sum.constant;
}

static bool can_load_together(gv_ptx_operand_t* const* tiles, size_t count, bool are_turned) {
  const gv_ptx_tile_t* first = tiles[0]->tile;
  for (size_t i = 0; i < count; i++) {
    const gv_ptx_tile_t* tile = tiles[i]->tile;
    if (!tile || tile->is_joined[are_turned] || tile->epoch != first->epoch ||
        tile->transposes != first->transposes || !are_a_constant_apart(tile->line, first->line)) {
      return false;
    }
    for (size_t j = 0; j < i; j++) {
      if (tiles[j] == tiles[i]) return false;
    }
  }
  return count == 2 || distance(tiles[0], tiles[1]) == distance(tiles[2], tiles[3]);
}

// Loads that start from one row share the register for their address.
static const gv_ptx_operand_t* find_anchor(const gv_ptx_program_t* program,
                                           const gv_ptx_tile_t* tile) {
  const gv_ptx_operand_t* anchor = tile->row;
  const gv_ptx_line_t* line = tile->line - GV_MIN(tile->line - program->lines, MAX_DISTANCE);
  for (; line < tile->line && anchor == tile->row; line++) {
    if (line->block == tile->line->block && is_aligned_tile(line) &&
        are_a_constant_apart(line, tile->line)) {
      anchor = line->operands[1];
    }
  }
  return anchor;
}

// Lanes 8 i to 8 i + 7 name the rows of tile i. This load comes after the single ones, and writes
// the same values over theirs.
void gv_ptx_load_together(gv_ptx_program_t* program, gv_ptx_operand_t* const* tiles, size_t count,
                          bool are_turned) {
  if (!can_load_together(tiles, count, are_turned)) return;
  const gv_ptx_tile_t* first = tiles[0]->tile;
  gv_ptx_line_t* last = first->line;
  for (size_t i = 0; i < count; i++) {
    tiles[i]->tile->is_joined[are_turned] = true;
    last = GV_MAX(last, tiles[i]->tile->line);
  }
  const gv_ptx_operand_t* anchor = find_anchor(program, first);
  gv_text_t text = {0};
  gv_text_format(&text, "\n\t{ .reg .b32 lane, bit, at; mov.u32 lane, %%laneid; mov.u32 at, %s;",
                 anchor->name);
  for (size_t i = 1; i < count; i *= 2) {
    gv_text_format(&text, " bfe.u32 bit, lane, %zu, 1; mad.lo.u32 at, bit, %" PRIu32 ", at;", 2 + i,
                   distance(tiles[0], tiles[i]));
  }
  write_load(&text, tiles, count, first->transposes, are_turned);
  gv_text_format(&text, "[at+%" PRId32 "]; }",
                 (int32_t)(first->row->sum.constant - anchor->sum.constant));
  gv_ptx_append(program, last, &text);
}

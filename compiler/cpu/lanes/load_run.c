// Loads for a run of lanes, as a few wide loads and a tree of shuffles.
//
// Think of memory as a table with a row for each distinct address, and a column for each unit. The
// lanes need its columns. A tile of that table fills one register. It is either cut from two wide
// loads, or shuffled from two tiles that have half its rows and twice its columns:
//
//   ((float4*)x)[lane]    8 loads and 8 shuffles
//   x[index[lane]]        16 loads, each inserted
//
// The bytes between two addresses with one base belong to the same buffer, so they can be read.
#include "base/memory.h"
#include "cpu/lanes/access.h"

enum { WIDEST = 64 };

typedef struct tile_t {
  unsigned row, row_count, column, column_count;  // The counts are powers of two.
} tile_t;

typedef struct table_t {
  gv_program_t* p;
  const gv_lane_access_t* access;
  gv_lane_address_t rows[GV_RUN];
  unsigned width;  // The units in a register.
  gv_map_t tiles;
} table_t;

static unsigned power_above(unsigned number) {
  unsigned power = 1;
  while (power < number) power *= 2;
  return power;
}

// Gives NULL if the tile's units do not lie within two registers' reach.
static LLVMValueRef cut_tile(const table_t* table, tile_t tile) {
  const gv_lane_address_t* rows = table->rows + tile.row;
  int64_t size = table->access->unit_size;
  unsigned columns = GV_MIN(tile.column_count, table->access->count - tile.column);
  for (unsigned i = 0; i < tile.row_count; i++) {
    uint64_t distance = (uint64_t)rows[i].offset - (uint64_t)rows[0].offset;
    if (rows[i].base != rows[0].base || distance % size ||
        distance / size > 2 * (uint64_t)table->width - columns)
      return NULL;
  }
  int span = (int)((rows[tile.row_count - 1].offset - rows[0].offset) / size + columns);
  int length = (int)GV_MIN(power_above(span + 1) / 2, table->width);
  LLVMTypeRef type = LLVMVectorType(table->access->unit, length);
  int64_t start = rows[0].offset + tile.column * size;
  int indices[WIDEST], *next = indices;
  for (unsigned i = 0; i < tile.row_count; i++) {
    for (unsigned j = 0; j < tile.column_count; j++) {
      int at = (int)((rows[i].offset - rows[0].offset) / size + j);
      *next++ = j >= columns ? -1 : at < length ? at : at - span + 2 * length;
    }
  }
  LLVMValueRef low = gv_load_at(table->p, type, rows[0].base, start), high = NULL;
  if (span > length)
    high = gv_load_at(table->p, type, rows[0].base, start + (span - length) * size);
  return gv_ir_shuffle(table->p->ir, low, high, indices, next - indices);
}

// For a table of one column, whose rows are too far apart to share loads.
static LLVMValueRef insert_rows(const table_t* table, tile_t tile) {
  const gv_lane_address_t* rows = table->rows + tile.row;
  for (unsigned i = 0; i + 3 < tile.row_count; i += 4) {
    uint64_t reach = 2 * (uint64_t)table->width * table->access->unit_size;
    if (rows[i].base == rows[i + 3].base &&
        (uint64_t)rows[i + 3].offset - (uint64_t)rows[i].offset < reach)
      return NULL;
  }
  gv_ir_t* ir = table->p->ir;
  LLVMValueRef result = LLVMGetPoison(LLVMVectorType(table->access->unit, tile.row_count));
  for (unsigned i = 0; i < tile.row_count; i++) {
    LLVMValueRef unit = gv_load_at(table->p, table->access->unit, rows[i].base, rows[i].offset);
    result = LLVMBuildInsertElement(ir->b, result, unit, gv_ir_i32(ir, i), "");
  }
  return result;
}

static LLVMValueRef get_tile(table_t* table, tile_t tile);

static LLVMValueRef merge_tiles(table_t* table, tile_t tile) {
  tile_t half = {tile.row, tile.row_count / 2};
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): only a tile of several rows is merged.
  unsigned room = GV_MAX(table->width / half.row_count, tile.column_count);
  half.column_count = GV_MIN(power_above(table->access->count), room);
  half.column = tile.column - tile.column % half.column_count;
  LLVMValueRef upper = get_tile(table, half);
  half.row += half.row_count;
  LLVMValueRef lower = get_tile(table, half);
  int indices[WIDEST], *next = indices;
  for (unsigned i = 0; i < tile.row_count; i++) {
    for (unsigned j = 0; j < tile.column_count; j++) {
      *next++ = (int)(i * half.column_count + tile.column - half.column + j);
    }
  }
  return gv_ir_shuffle(table->p->ir, upper, lower, indices, next - indices);
}

static LLVMValueRef get_tile(table_t* table, tile_t tile) {
  LLVMValueRef value = gv_map_get(&table->tiles, &tile, sizeof tile);
  if (value) return value;
  value = cut_tile(table, tile);
  if (!value && table->access->count == 1) value = insert_rows(table, tile);
  if (!value) value = merge_tiles(table, tile);
  tile_t* key = gv_ir_allocate(1, sizeof *key);
  *key = tile;
  gv_map_put(&table->tiles, key, sizeof *key, value);
  return value;
}

static bool is_same(gv_lane_address_t a, gv_lane_address_t b) {
  return a.base == b.base && a.offset == b.offset;
}

// Lists the distinct addresses, those of one base in order, and then repeats the last.
static unsigned list_rows(table_t* table, const gv_lane_address_t* addresses) {
  gv_lane_address_t* rows = table->rows;
  unsigned count = 0;
  for (unsigned lane = 0; lane < GV_RUN; lane++) {
    bool is_new = true;
    for (unsigned i = 0; i < count; i++) is_new &= !is_same(rows[i], addresses[lane]);
    if (!is_new) continue;
    unsigned at = count++;
    for (; at && rows[at - 1].base == addresses[lane].base &&
           rows[at - 1].offset > addresses[lane].offset;
         at--) {
      rows[at] = rows[at - 1];
    }
    rows[at] = addresses[lane];
  }
  for (unsigned i = count; i < GV_RUN; i++) rows[i] = rows[count - 1];
  return power_above(count);
}

gv_parts_t gv_load_run(gv_program_t* p, const gv_lane_access_t* access,
                       const gv_lane_address_t addresses[GV_RUN]) {
  table_t table = {p, access, .width = p->register_size / access->unit_size};
  unsigned row_count = list_rows(&table, addresses);
  int row_of[GV_RUN] = {0};
  for (unsigned lane = 0; lane < GV_RUN; lane++) {
    while (!is_same(table.rows[row_of[lane]], addresses[lane])) row_of[lane]++;
  }
  gv_parts_t units = {0};
  for (unsigned i = 0; i < access->count; i++) {
    LLVMValueRef column = get_tile(&table, (tile_t){0, row_count, i, 1});
    gv_values_add(&units, gv_ir_shuffle(p->ir, column, NULL, row_of, GV_RUN));
  }
  return units;
}

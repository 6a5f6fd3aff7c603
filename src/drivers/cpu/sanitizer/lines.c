// A kernel is one file in one compilation unit, so only lines and columns are read, and no names.
// Findings are rare, so each question walks the tables afresh.
#include "drivers/cpu/sanitizer/lines.h"

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

// Reading past the end gives zeros.
typedef struct reader_t {
  const unsigned char* at;
  const unsigned char* end;
} reader_t;

static bool has_more(const reader_t* reader) { return reader->at < reader->end; }

static reader_t take(reader_t* reader, uint64_t size) {
  const unsigned char* start = reader->at;
  if (has_more(reader)) reader->at += GV_MIN(size, (uint64_t)(reader->end - reader->at));
  return (reader_t){start, reader->at};
}

static reader_t from(reader_t reader, uint64_t offset) {
  take(&reader, offset);
  return reader;
}

static uint64_t read_fixed(reader_t* reader, size_t size) {
  uint64_t value = 0;
  for (size_t i = 0; i < size && has_more(reader); i++) value |= (uint64_t)*reader->at++ << 8 * i;
  return value;
}

static uint64_t fixed_at(reader_t reader, uint64_t offset, size_t size) {
  reader = from(reader, offset);
  return read_fixed(&reader, size);
}

static uint64_t read_leb128(reader_t* reader, bool is_signed) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64;) {
    uint64_t byte = read_fixed(reader, 1);
    value |= (byte & 0x7f) << shift;
    shift += 7;
    if (byte & 0x80) continue;
    return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
  }
  return value;
}

static uint64_t read_number(reader_t* reader) { return read_leb128(reader, false); }

// ELF ---------------------------------------------------------------------------------------------

// Offsets in a 64-bit file's header, and in its program and section headers.
enum { E_PHOFF = 32, E_SHOFF = 40, E_PHNUM = 56, E_SHNUM = 60, E_SHSTRNDX = 62 };
enum { P_VADDR = 16, P_MEMSZ = 40, PROGRAM_HEADER_SIZE = 56 };
enum { SH_OFFSET = 24, SH_SIZE = 32, SECTION_HEADER_SIZE = 64 };

static reader_t section_header(reader_t file, uint64_t index) {
  return from(file, fixed_at(file, E_SHOFF, 8) + index * SECTION_HEADER_SIZE);
}

static reader_t section_contents(reader_t file, reader_t header) {
  reader_t rest = from(file, fixed_at(header, SH_OFFSET, 8));
  return take(&rest, fixed_at(header, SH_SIZE, 8));
}

static reader_t find_section(reader_t file, const char* wanted) {
  reader_t names = section_contents(file, section_header(file, fixed_at(file, E_SHSTRNDX, 2)));
  size_t size = strlen(wanted) + 1;
  for (uint64_t i = 0; i < fixed_at(file, E_SHNUM, 2); i++) {
    reader_t name = from(names, fixed_at(section_header(file, i), 0, 4));
    if ((size_t)(name.end - name.at) >= size && memcmp(name.at, wanted, size) == 0) {
      return section_contents(file, section_header(file, i));
    }
  }
  return (reader_t){file.end, file.end};
}

uint64_t gv_lines_loaded_size(const void* binary, size_t size) {
  reader_t file = {binary, (const unsigned char*)binary + size};
  uint64_t end = 0;
  for (uint64_t i = 0; i < fixed_at(file, E_PHNUM, 2); i++) {
    reader_t header = from(file, fixed_at(file, E_PHOFF, 8) + i * PROGRAM_HEADER_SIZE);
    end = GV_MAX(end, fixed_at(header, P_VADDR, 8) + fixed_at(header, P_MEMSZ, 8));
  }
  return end;
}

// The line table ----------------------------------------------------------------------------------

enum {
  LINE_EXTENDED = 0,
  LINE_COPY = 1,
  LINE_ADVANCE_PC = 2,
  LINE_ADVANCE_LINE = 3,
  LINE_SET_COLUMN = 5,
  LINE_CONST_ADD_PC = 8,
  LINE_FIXED_ADVANCE_PC = 9,
  EXTENDED_END_SEQUENCE = 1,
  EXTENDED_SET_ADDRESS = 2,
};

typedef struct line_program_t {
  reader_t code;
  reader_t operand_counts;
  uint64_t instruction_size;
  int line_base;
  unsigned line_range;
  unsigned opcode_base;
  uint64_t address;
  gv_position_t position;
  bool has_ended;  // The row closes a sequence.
} line_program_t;

static line_program_t open_line_program(reader_t table) {
  line_program_t program = {.position.line = 1};
  program.code = take(&table, read_fixed(&table, 4));
  uint64_t version = read_fixed(&program.code, 2);
  if (version >= 5) take(&program.code, 2);
  reader_t header = take(&program.code, read_fixed(&program.code, 4));
  program.instruction_size = read_fixed(&header, 1);
  take(&header, version >= 4 ? 2 : 1);
  program.line_base = (int)(read_fixed(&header, 1) ^ 0x80) - 0x80;
  program.line_range = (unsigned)read_fixed(&header, 1);
  program.opcode_base = (unsigned)read_fixed(&header, 1);
  program.operand_counts = header;
  return program;
}

// Returns whether the instruction makes a row.
static bool run_line_instruction(line_program_t* program) {
  reader_t* code = &program->code;
  unsigned opcode = (unsigned)read_fixed(code, 1);
  if (opcode >= program->opcode_base || opcode == LINE_CONST_ADD_PC) {
    bool is_special = opcode >= program->opcode_base;
    unsigned steps = (is_special ? opcode : 255) - program->opcode_base;
    program->address += steps / program->line_range * program->instruction_size;
    if (is_special) program->position.line += program->line_base + steps % program->line_range;
    return is_special;
  }
  switch (opcode) {
    case LINE_EXTENDED: {
      reader_t operands = take(code, read_number(code));
      uint64_t extended = read_fixed(&operands, 1);
      if (extended == EXTENDED_SET_ADDRESS) program->address = read_fixed(&operands, 8);
      program->has_ended = extended == EXTENDED_END_SEQUENCE;
      return program->has_ended;
    }
    case LINE_ADVANCE_PC: program->address += read_number(code) * program->instruction_size; break;
    case LINE_ADVANCE_LINE: program->position.line += (uint32_t)read_leb128(code, true); break;
    case LINE_SET_COLUMN: program->position.column = (uint32_t)read_number(code); break;
    case LINE_FIXED_ADVANCE_PC: program->address += read_fixed(code, 2); break;
    default:
      for (uint64_t i = fixed_at(program->operand_counts, opcode - 1, 1); i; i--) read_number(code);
  }
  return opcode == LINE_COPY;
}

static gv_position_t find_row(reader_t table, uint64_t address) {
  line_program_t program = open_line_program(table);
  gv_position_t before = {0};
  while (program.line_range && has_more(&program.code)) {
    if (!run_line_instruction(&program)) continue;
    if (program.address > address && before.line) break;
    // Line 0 marks code merged from several lines; the row before is the best guess.
    if (program.address <= address && program.position.line) before = program.position;
    if (program.has_ended) {
      before = (gv_position_t){0};
      program.position = (gv_position_t){.line = 1};
      program.has_ended = false;
    }
  }
  return before;
}

// Inlined calls -----------------------------------------------------------------------------------

enum {
  TAG_INLINED_SUBROUTINE = 0x1d,
  AT_STMT_LIST = 0x10,
  AT_LOW_PC = 0x11,
  AT_HIGH_PC = 0x12,
  AT_RANGES = 0x55,
  AT_CALL_COLUMN = 0x57,
  AT_CALL_LINE = 0x59,
  MAX_ABBREVIATIONS = 256,
};

// How each form of value is stored: in so many bytes, or in one of these ways.
enum { UNKNOWN = 0, NOTHING = 9, NUMBER, STRING, BLOCK, BLOCK1, BLOCK2, BLOCK4 };
static const unsigned char forms[] = {
    [0x01] = 8, [0x03] = BLOCK2, [0x04] = BLOCK4,  [0x05] = 2,      [0x06] = 4,
    [0x07] = 8, [0x08] = STRING, [0x09] = BLOCK,   [0x0a] = BLOCK1, [0x0b] = 1,
    [0x0c] = 1, [0x0d] = NUMBER, [0x0e] = 4,       [0x0f] = NUMBER, [0x10] = 4,
    [0x11] = 1, [0x12] = 2,      [0x13] = 4,       [0x14] = 8,      [0x15] = NUMBER,
    [0x17] = 4, [0x18] = BLOCK,  [0x19] = NOTHING, [0x20] = 8,
};

typedef struct entry_t {
  uint64_t tag;
  uint64_t low;
  uint64_t size;
  uint64_t ranges;  // UINT64_MAX if it has none.
  uint64_t line_table;
  gv_position_t call;
} entry_t;

static uint64_t read_value(reader_t* reader, uint64_t form) {
  unsigned way = form < GV_COUNT(forms) ? forms[form] : UNKNOWN;
  switch (way) {
    case UNKNOWN: reader->at = reader->end; return 0;
    case NOTHING: return 0;
    case NUMBER: return read_number(reader);
    case STRING:
      while (read_fixed(reader, 1)) continue;
      return 0;
    case BLOCK: take(reader, read_number(reader)); return 0;
    case BLOCK1:
    case BLOCK2:
    case BLOCK4: take(reader, read_fixed(reader, (size_t)1 << (way - BLOCK1))); return 0;
    default: return read_fixed(reader, way);
  }
}

static void index_abbreviations(reader_t table, reader_t* abbreviations) {
  for (uint64_t code; (code = read_number(&table)) != 0;) {
    if (code < MAX_ABBREVIATIONS) abbreviations[code] = table;
    read_number(&table);
    take(&table, 1);
    for (uint64_t name = 1; name; read_number(&table)) name = read_number(&table);
  }
}

static entry_t read_entry(reader_t* unit, const reader_t* abbreviations) {
  entry_t entry = {.ranges = UINT64_MAX};
  uint64_t code = read_number(unit);
  if (code >= MAX_ABBREVIATIONS) unit->at = unit->end;
  if (code == 0 || code >= MAX_ABBREVIATIONS || !abbreviations[code].at) return entry;
  reader_t layout = abbreviations[code];
  entry.tag = read_number(&layout);
  take(&layout, 1);
  for (uint64_t name; (name = read_number(&layout)) != 0;) {
    uint64_t value = read_value(unit, read_number(&layout));
    if (name == AT_LOW_PC) entry.low = value;
    if (name == AT_HIGH_PC) entry.size = value;
    if (name == AT_RANGES) entry.ranges = value;
    if (name == AT_STMT_LIST) entry.line_table = value;
    if (name == AT_CALL_LINE) entry.call.line = (uint32_t)value;
    if (name == AT_CALL_COLUMN) entry.call.column = (uint32_t)value;
  }
  return entry;
}

static bool covers(const entry_t* entry, reader_t ranges, uint64_t base, uint64_t address) {
  if (entry->ranges == UINT64_MAX) return address - entry->low < entry->size;
  for (ranges = from(ranges, entry->ranges); has_more(&ranges);) {
    uint64_t start = read_fixed(&ranges, 8);
    uint64_t end = read_fixed(&ranges, 8);
    if (start == 0 && end == 0) break;
    if (start == UINT64_MAX) {
      base = end;
    } else if (address >= base + start && address < base + end) {
      return true;
    }
  }
  return false;
}

void gv_lines_find(const void* binary, size_t size, uint64_t address, gv_frames_t* out_frames) {
  out_frames->count = 0;
  reader_t file = {binary, (const unsigned char*)binary + size};
  reader_t units = find_section(file, ".debug_info");
  reader_t unit = take(&units, read_fixed(&units, 4));
  if (read_fixed(&unit, 2) != 4) return;
  reader_t abbreviations[MAX_ABBREVIATIONS] = {0};
  index_abbreviations(from(find_section(file, ".debug_abbrev"), read_fixed(&unit, 4)),
                      abbreviations);
  take(&unit, 1);
  const entry_t root = read_entry(&unit, abbreviations);

  gv_position_t* positions = out_frames->positions;
  positions[0] = find_row(from(find_section(file, ".debug_line"), root.line_table), address);
  out_frames->count = 1;
  // Calls come from the outside in, so each goes before those found so far.
  for (reader_t ranges = find_section(file, ".debug_ranges"); has_more(&unit);) {
    entry_t entry = read_entry(&unit, abbreviations);
    if (entry.tag != TAG_INLINED_SUBROUTINE || !covers(&entry, ranges, root.low, address)) continue;
    if (out_frames->count < GV_MAX_FRAMES) out_frames->count++;
    memmove(positions + 2, positions + 1, (out_frames->count - 2) * sizeof *positions);
    positions[1] = entry.call;
  }
}

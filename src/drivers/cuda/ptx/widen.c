// MSL promises only the alignment of a pointer's type, so a thread reads eight neighbouring floats,
// or bytes, one at a time. Where lanes read different places, each piece costs as much as all of
// them would together. This pass makes neighbouring accesses of device memory into one chunk of
// words:
//
//  - Pieces of 4 or 8 bytes get a wide access, for the lanes whose address turns out to be aligned.
//  - Loads of 1 or 2 bytes, which seldom are, read the aligned words around them and shift.
//
// A chunk is loaded where its first piece was, and stored where its last piece was.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "drivers/cuda/ptx/program.h"

enum { MAX_PIECES = 128, MAX_DISTANCE = 2048, MAX_CHUNK_SIZE = 16, WORD_SIZE = 4 };

static const char* const kinds[] = {"ld.global", "ld.global.nc", "st.global"};

typedef struct chunk_t {
  const char* kind;
  const gv_ptx_access_t* pieces;  // Of one size, in the order of their addresses.
  unsigned piece_count;
  unsigned size;
  char words[32];  // Its registers have this name and a number.
} chunk_t;

static bool is_store(const char* kind) { return kind[0] == 's'; }

// Writing -----------------------------------------------------------------------------------------

// Accesses `size` bytes of the chunk's words, from `start`, at the address in the register `at`.
static void write_access(gv_text_t* text, const char* guard, const chunk_t* chunk, unsigned start,
                         unsigned size) {
  static const char* const vectors[] = {[1] = "", [2] = ".v2", [4] = ".v4"};
  gv_text_format(text, " %s%s%s.b32 ", guard, chunk->kind, vectors[size / WORD_SIZE]);
  if (is_store(chunk->kind)) gv_text_format(text, "[at+%u], ", start);
  for (unsigned byte = start; byte < start + size; byte += WORD_SIZE) {
    gv_text_format(text, "%s%s%u", byte == start ? "{" : ", ", chunk->words, byte / WORD_SIZE);
  }
  gv_text_string(text, "}");
  if (!is_store(chunk->kind)) gv_text_format(text, ", [at+%u]", start);
  gv_text_char(text, ';');
}

static void write_alignment_test(gv_text_t* text, const chunk_t* chunk, unsigned alignment) {
  gv_text_format(
      text,
      "\t{ .reg .pred aligned, upper; .reg .b64 at; .reg .b32 low; add.s64 at, %s, %" PRId64
      "; cvt.u32.u64 low, at; and.b32 low, low, %u; setp.eq.u32 aligned, low, 0;",
      chunk->pieces->base->name, chunk->pieces->offset, alignment - 1);
}

static void write_wide_or_narrow(gv_text_t* text, const chunk_t* chunk) {
  write_alignment_test(text, chunk, chunk->size);
  write_access(text, "@aligned ", chunk, 0, chunk->size);
  for (unsigned start = 0; start < chunk->size; start += chunk->pieces->size) {
    write_access(text, "@!aligned ", chunk, start, chunk->pieces->size);
  }
  gv_text_string(text, " }");
}

// Every unit that is read holds a wanted byte, so none can be outside the buffer's pages.
static void write_shifted_load(gv_text_t* text, const chunk_t* chunk) {
  unsigned unit = GV_MIN(chunk->size, 2 * WORD_SIZE), count = chunk->size / WORD_SIZE;
  const char* words = chunk->words;
  write_alignment_test(text, chunk, unit);
  gv_text_format(text, " and.b64 at, at, -%u; mov.b32 %s%u, 0; mov.b32 %s%u, 0;", unit, words,
                 count, words, count + 1);
  for (unsigned start = 0; start <= chunk->size; start += unit) {
    write_access(text, start == chunk->size ? "@!aligned " : "", chunk, start, unit);
  }
  gv_text_string(text, " setp.ge.u32 upper, low, 4; shl.b32 low, low, 3;");
  for (unsigned i = 0; i <= count && unit > WORD_SIZE; i++) {
    gv_text_format(text, " selp.b32 %s%u, %s%u, %s%u, upper;", words, i, words, i + 1, words, i);
  }
  for (unsigned i = 0; i < count; i++) {
    gv_text_format(text, " shf.r.wrap.b32 %s%u, %s%u, %s%u, low;", words, i, words, i, words,
                   i + 1);
  }
  gv_text_string(text, " }");
}

// Moves one piece's registers to or from the chunk's words.
static void write_moves(gv_text_t* text, const chunk_t* chunk, const gv_ptx_access_t* piece) {
  const char* words = chunk->words;
  char sign = piece->is_signed ? 's' : 'u';
  for (unsigned i = 0; i < piece->size / piece->element_size; i++) {
    unsigned byte = (unsigned)(piece->offset - chunk->pieces->offset) + i * piece->element_size;
    unsigned word = byte / WORD_SIZE;
    const char* value = piece->values[i]->name;
    if (is_store(chunk->kind)) {
      gv_text_format(text, "\tmov.b32 %s%u, %s;", words, word, value);
    } else if (piece->element_size == 2 * WORD_SIZE) {
      gv_text_format(text, "\tmov.b64 %s, {%s%u, %s%u};", value, words, word, words, word + 1);
    } else if (piece->element_size == WORD_SIZE && piece->register_size == WORD_SIZE) {
      gv_text_format(text, "\tmov.b32 %s, %s%u;", value, words, word);
    } else {
      gv_text_format(text, "\t{ .reg .b32 part; shr.u32 part, %s%u, %u; cvt.%c%u.%c%u %s, part; }",
                     words, word, byte % WORD_SIZE * 8, sign, 8 * piece->register_size, sign,
                     8 * piece->element_size, value);
    }
  }
}

static void write_chunk(gv_ptx_program_t* program, chunk_t* chunk) {
  const gv_ptx_line_t *first = chunk->pieces->line, *last = first;
  for (unsigned i = 0; i < chunk->piece_count; i++) {
    first = GV_MIN(first, chunk->pieces[i].line);
    last = GV_MAX(last, chunk->pieces[i].line);
  }
  (void)snprintf(chunk->words, sizeof chunk->words, "%%word%td_", first - program->lines);
  for (const gv_ptx_access_t* it = chunk->pieces; it < chunk->pieces + chunk->piece_count; it++) {
    gv_text_t text = {0};
    if (it->line == first) gv_text_format(&text, "\t.reg .b32 %s<6>;", chunk->words);
    if (it->line == first && !is_store(chunk->kind)) {
      (it->size < WORD_SIZE ? write_shifted_load : write_wide_or_narrow)(&text, chunk);
    }
    write_moves(&text, chunk, it);
    if (it->line == last && is_store(chunk->kind)) write_wide_or_narrow(&text, chunk);
    // That pragma describes the load that was here, and must not reach another.
    if (it->line > program->lines && strstr(it->line[-1].text, "\"used_bytes_mask ")) {
      it->line[-1].text = "";
    }
    gv_ptx_replace(program, it->line, &text);
  }
}

// Finding chunks ----------------------------------------------------------------------------------

static bool find_piece(gv_ptx_line_t* line, const char* kind, gv_ptx_access_t* out_piece) {
  if (!gv_ptx_find_access(line, kind, out_piece) || out_piece->base->writes == 0) return false;
  return !is_store(kind) ||
         (out_piece->element_size == WORD_SIZE && out_piece->register_size == WORD_SIZE);
}

static bool overlaps(const gv_ptx_access_t* pieces, size_t count, const gv_ptx_access_t* piece) {
  for (const gv_ptx_access_t* it = pieces; it < pieces + count; it++) {
    if (it->offset < piece->offset + piece->size && piece->offset < it->offset + it->size)
      return true;
  }
  return false;
}

// Adds to `pieces[0]` the later accesses from its base that can change places with it.
static size_t gather(const gv_ptx_program_t* program, const char* kind, gv_ptx_access_t* pieces) {
  unsigned obstacles = GV_PTX_WRITES_DEVICE | (is_store(kind) ? GV_PTX_READS_DEVICE : 0);
  gv_ptx_line_t* line = pieces->line;
  size_t left = (size_t)(program->lines + program->line_count - line) - 1, count = 1;
  for (size_t i = GV_MIN(left, MAX_DISTANCE); i > 0 && count < MAX_PIECES; i--) {
    if (gv_ptx_writes(line++, pieces->base)) break;
    if (find_piece(line, kind, &pieces[count]) && pieces[count].base == pieces->base &&
        !overlaps(pieces, count, &pieces[count])) {
      line->opcode = NULL;  // No later search takes it again.
      count++;
    } else if (line->effects & obstacles) {
      break;
    }
  }
  return count;
}

static int compare_offsets(const void* first, const void* second) {
  int64_t a = ((const gv_ptx_access_t*)first)->offset, b = ((const gv_ptx_access_t*)second)->offset;
  return (a > b) - (a < b);
}

// As in a stencil. Both forms of a wide access would then run, and the narrow one is already fast.
static bool lanes_seem_staggered(const gv_ptx_access_t* piece, unsigned size) {
  const uint32_t* samples = piece->base->samples;
  for (unsigned lane = 1; samples && lane < GV_PTX_LANES; lane++) {
    if ((samples[lane] - samples[0]) % size != 0) return true;
  }
  return false;
}

// The size of the chunk that starts with the first piece, or 0 if none would pay.
static unsigned choose_size(const gv_ptx_access_t* pieces, size_t count) {
  unsigned piece_size = pieces->size, size = 0;
  for (size_t i = 0; i < count && size < MAX_CHUNK_SIZE; i++, size += piece_size) {
    if (pieces[i].size != piece_size || pieces[i].offset != pieces->offset + size) break;
  }
  while (size & (size - 1)) size &= size - 1;
  if (piece_size < WORD_SIZE) return size >= 4 * piece_size ? size : 0;
  return size > piece_size && !lanes_seem_staggered(pieces, size) ? size : 0;
}

static void widen_from(gv_ptx_program_t* program, const char* kind, gv_ptx_access_t* pieces) {
  size_t count = gather(program, kind, pieces);
  qsort(pieces, count, sizeof *pieces, compare_offsets);
  for (size_t i = 0; i < count;) {
    unsigned size = choose_size(pieces + i, count - i);
    chunk_t chunk = {kind, pieces + i, size / pieces[i].size, size, ""};
    if (size) write_chunk(program, &chunk);
    i += GV_MAX(chunk.piece_count, 1);
  }
}

void gv_ptx_widen_accesses(gv_ptx_program_t* program) {
  gv_ptx_access_t pieces[MAX_PIECES];
  for (size_t i = 0; i < program->line_count; i++) {
    for (size_t k = 0; k < GV_COUNT(kinds); k++) {
      if (find_piece(&program->lines[i], kinds[k], pieces)) widen_from(program, kinds[k], pieces);
    }
    gv_ptx_sample(program, &program->lines[i]);
  }
}

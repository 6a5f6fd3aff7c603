#include "cuda/mend_ptx.h"

#include <ctype.h>
#include <string.h>

static const char* find(const char* text, const char* end, const char* part) {
  return memmem(text, (size_t)(end - text), part, strlen(part));
}

// Where a store takes the low bytes of a register that holds a float, the assemblers of CUDA 12 and
// 13 convert the float to an integer instead. A move makes them forget what it holds.
static void mend_store(gv_text_t* out, const char* line, const char* end) {
  const char* values = find(line, end, "],");
  if (!values || strncmp(line, "\tst.", strlen("\tst.")) != 0) return;
  const char* name_end = line + 1 + strcspn(line + 1, " \t");
  bool is_byte = name_end[-1] == '8';
  if (!is_byte && strncmp(name_end - 2, "16", 2) != 0) return;
  for (const char* name; (name = find(values, end, "%r")); values = name + 1) {
    bool is_word = isdigit((unsigned char)name[2]);
    if (!is_word && !(is_byte && name[2] == 's')) continue;
    int length = (int)strcspn(name, ",};");
    gv_text_format(out, "\tmov.b%d %.*s, %.*s;\n", is_word ? 32 : 16, length, name, length, name);
  }
}

// LLVM cannot flush subnormal floats without also marking the instructions on half and bfloat,
// which must keep theirs. This takes the mark off those.
static void copy_line(gv_text_t* out, const char* line, const char* end) {
  static const char mark[] = ".ftz";
  for (const char* found; (found = find(line, end, mark));) {
    const char* rest = found + strlen(mark);
    bool is_narrow = find(rest, rest + strcspn(rest, " \t\n"), "f16");
    gv_text_append(out, line, (size_t)((is_narrow ? found : rest) - line));
    line = rest;
  }
  gv_text_append(out, line, (size_t)(end - line));
}

void gv_cuda_mend_ptx(gv_text_t* out, const char* ptx, const char* end) {
  for (const char* next; ptx < end; ptx = next) {
    next = memchr(ptx, '\n', (size_t)(end - ptx));
    next = next ? next + 1 : end;
    mend_store(out, ptx, next);
    copy_line(out, ptx, next);
  }
}

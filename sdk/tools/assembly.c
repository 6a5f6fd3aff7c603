// Assembly that was written for Mach-O, as builds use to embed data, in the form that ELF needs.
//
//   .section __DATA,__kernels     .section __kernels,"aw"
//   .globl _start_of_kernels  ->  .globl _start_of_kernels, start_of_kernels
//                                 .set start_of_kernels, _start_of_kernels
//
// On a Mac, C's names have an underscore before them, and here they have none.
#include <errno.h>

#include "tools/tools.h"

// Returns whether it is a line that only Mach-O has.
static bool translate_line(const char* line, FILE* out) {
  char first[256], second[256];
  if (sscanf(line, " .section __%255[A-Z_] , %255[A-Za-z0-9_]", first, second) == 2) {
    const char* flags = !tool_is(first, "TEXT") ? "aw" : tool_is(second, "__text") ? "ax" : "a";
    fprintf(out, ".section %s,\"%s\"\n", second, flags);
    return true;
  }
  if (sscanf(line, " %255s", first) == 1 &&
      tool_is(first, ".const .const_data .cstring .subsections_via_symbols")) {
    fputs(tool_is(first, ".const_data")       ? ".data\n"
          : tool_is(first, ".const .cstring") ? ".section .rodata\n"
                                              : "\n",
          out);
    return true;
  }
  if (sscanf(line, " .glob%*[al] _%255[A-Za-z0-9_$]", first) == 1) {
    fprintf(out, ".globl _%s, %s; .set %s, _%s\n", first, first, first, first);
  } else {
    fprintf(out, "%s\n", line);
  }
  return false;
}

const char* tool_translate_assembly(const char* path) {
  size_t size;
  char *rest = tool_read(path, &size), *text = NULL;
  FILE* out = open_memstream(&text, &size);
  SDK_REQUIRE(out, "out of memory");
  bool is_for_apple = false;
  for (const char* line; (line = strsep(&rest, "\n"));) is_for_apple |= translate_line(line, out);
  fputs(".section .note.GNU-stack,\"\",%progbits\n", out);
  SDK_REQUIRE(fclose(out) == 0, "out of memory");
  if (!is_for_apple) return NULL;

  // The copy keeps the name, from which clang takes that of its output.
  const char* temporary = getenv("TMPDIR");
  char* folder =
      mkdtemp(sdk_format("%s/galvan-XXXXXX", temporary && *temporary ? temporary : P_tmpdir));
  char* copy = folder ? sdk_format("%s/%s", folder, basename(path)) : NULL;
  FILE* file = copy ? fopen(copy, "w") : NULL;
  if (!file || fwrite(text, size, 1, file) != 1 || fclose(file))
    tool_fail("cannot write a copy of '%s': %s", path, strerror(errno));
  return copy;
}

#include "drivers/cpu/toolchain.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/process.h"
#include "base/strings.h"

// Leaves `*out_path` NULL if there is no such program.
static galvan_status_t find_program(gv_arena_t* arena, const char* name, const char** out_path) {
  galvan_blob_t path = {0};
  *out_path = NULL;
  galvan_status_t status = gv_process_find(name, &path);
  if (galvan_status_code(status) == GALVAN_RESOURCE_EXHAUSTED) return status;
  if (status) {
    galvan_status_free(status);
    return NULL;
  }
  *out_path = gv_arena_string(arena, path.data);
  galvan_blob_free(&path);
  return *out_path ? NULL : gv_out_of_memory();
}

// Splits `text` in place at blanks. Quotes keep blanks; nothing else is special.
static galvan_status_t split_words(char* text, gv_cpu_toolchain_t* toolchain) {
  for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
    if (toolchain->word_count == GV_CPU_MAX_COMPILER_WORDS) {
      return galvan_status_create(GALVAN_INVALID_ARGUMENT, "GALVAN_CXX has more than %d words",
                                  GV_CPU_MAX_COMPILER_WORDS);
    }
    toolchain->words[toolchain->word_count++] = text;
    char* end = text;
    char quote = 0;
    for (; *text && (quote || (*text != ' ' && *text != '\t')); text++) {
      if (*text == quote) {
        quote = 0;
      } else if (!quote && (*text == '"' || *text == '\'')) {
        quote = *text;
      } else {
        *end++ = *text;
      }
    }
    if (quote) return galvan_status_create(GALVAN_INVALID_ARGUMENT, "GALVAN_CXX has an open quote");
    if (*text) text++;
    *end = 0;
  }
  return NULL;
}

static galvan_status_t find_named(gv_arena_t* arena, const char* command,
                                  gv_cpu_toolchain_t* toolchain) {
  // A program's path needs no quotes, whatever it holds.
  GALVAN_TRY(find_program(arena, command, &toolchain->words[0]));
  if (toolchain->words[0]) {
    toolchain->word_count = 1;
    return NULL;
  }
  char* text = gv_arena_string(arena, command);
  if (!text) return gv_out_of_memory();
  GALVAN_TRY(split_words(text, toolchain));
  if (toolchain->word_count) {
    GALVAN_TRY(find_program(arena, toolchain->words[0], &toolchain->words[0]));
  }
  if (toolchain->words[0]) return NULL;
  return galvan_status_create(
      GALVAN_UNAVAILABLE, "no C++ compiler: GALVAN_CXX is '%s', which is not a program", command);
}

galvan_status_t gv_cpu_toolchain_find(gv_arena_t* arena, bool prefers_clang,
                                      gv_cpu_toolchain_t* out_toolchain) {
  static const char* const names[] = {"clang++", "c++", "g++", "clang++"};
  *out_toolchain = (gv_cpu_toolchain_t){0};
  const char* command = gv_environment("GALVAN_CXX");
  if (command) return find_named(arena, command, out_toolchain);
  out_toolchain->word_count = 1;
  for (size_t i = prefers_clang ? 0 : 1; i < GV_COUNT(names); i++) {
    GALVAN_TRY(find_program(arena, names[i], &out_toolchain->words[0]));
    if (out_toolchain->words[0]) return NULL;
  }
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "no C++ compiler: the cpu driver needs c++, g++ or clang++ on PATH; "
                              "install one, or name it in GALVAN_CXX");
}

void gv_cpu_toolchain_identify(const gv_cpu_toolchain_t* toolchain, gv_text_t* text) {
  for (size_t i = 0; i < toolchain->word_count; i++) {
    gv_text_c_literal(text, toolchain->words[i]);
    // Later words can be programs too, behind a launcher.
    galvan_blob_t path = {0};
    galvan_status_t status = gv_process_find(toolchain->words[i], &path);
    struct stat facts;
    if (!status && stat(path.data, &facts) == 0) {
      gv_text_format(text, " %lld %lld", (long long)facts.st_size, (long long)facts.st_mtime);
    }
    if (galvan_status_code(status) == GALVAN_RESOURCE_EXHAUSTED) text->failed = true;
    galvan_status_free(status);
    galvan_blob_free(&path);
    gv_text_char(text, '\n');
  }
}

static galvan_status_t ask_is_clang(const gv_cpu_toolchain_t* toolchain, bool* out_is_clang) {
  const char* arguments[GV_CPU_MAX_COMPILER_WORDS + 2] = {0};
  memcpy(arguments, toolchain->words, toolchain->word_count * sizeof *arguments);
  arguments[toolchain->word_count] = "--version";
  gv_process_result_t result = {0};
  GALVAN_TRY(gv_process_run(arguments, gv_compile_timeout_ns(), &result));
  *out_is_clang = result.output.data && strstr(result.output.data, "clang");
  galvan_blob_free(&result.output);
  return NULL;
}

galvan_status_t gv_cpu_toolchain_is_clang(const gv_cpu_toolchain_t* toolchain, bool* out_is_clang) {
  char path[PATH_MAX];
  if (realpath(toolchain->words[0], path)) {
    const char* name = strrchr(path, '/');
    *out_is_clang = strstr(name, "clang");
    // On macOS a plain g++ is clang.
    if (*out_is_clang || strstr(name, "-g++") || strstr(name, "g++-")) return NULL;
  }
  return ask_is_clang(toolchain, out_is_clang);
}

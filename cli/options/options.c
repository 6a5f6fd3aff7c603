#include "options/options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"
#include "values/scalar.h"

#define RUNNING (CLI_RUN | CLI_BENCH)
#define READING (CLI_REFLECT | CLI_COMPILE | CLI_TRANSLATE | RUNNING)
enum { MAX_COUNT = 1000000 };

const char* const cli_targets[CLI_TARGET_COUNT] = {"cpu", "cuda", "metal"};

void cli_words_add(cli_words_t* words, const char* word) {
  words->items = (const char**)cli_grow((void*)words->items, words->count, sizeof(char*));
  words->items[words->count++] = word;
}

const char* cli_words_join(const cli_words_t* words, const char* separator) {
  const char* text = "";
  for (size_t i = 0; i < words->count; ++i) {
    text = cli_format("%s%s%s", text, i ? separator : "", words->items[i]);
  }
  return text;
}

void cli_pairs_add(cli_pairs_t* pairs, galvan_constant_t pair) {
  pairs->items = cli_grow(pairs->items, pairs->count, sizeof(pair));
  pairs->items[pairs->count++] = pair;
}

// Each reader stores `text` in the member of cli_options_t at `member`, or returns false.
static bool read_flag(const char* text, void* member) {
  (void)text;
  *(bool*)member = true;
  return true;
}

static bool read_text(const char* text, void* member) {
  *(const char**)member = text;
  return *text != '\0';
}

static bool read_word(const char* text, void* member) {
  cli_words_add(member, text);
  return *text != '\0';
}

static bool read_pair(const char* text, void* member) {
  const char* equals = strchr(text, '=');
  if (!equals || equals == text || !equals[1]) return false;
  cli_pairs_add(member,
                (galvan_constant_t){cli_copy_text(text, (size_t)(equals - text)), equals + 1});
  return true;
}

bool cli_split_pairs(const char* text, cli_pairs_t* pairs) {
  for (size_t length; *(text += strspn(text, " ")); text += length) {
    length = strcspn(text, " ");
    if (!read_pair(cli_copy_text(text, length), pairs)) return false;
  }
  return true;
}

static bool read_constant_set(const char* text, void* member) {
  cli_words_add(member, text);  // An empty set leaves optional constants unset.
  return cli_split_pairs(text, &(cli_pairs_t){0});
}

static bool read_byte_pair(const char* text, void* member) {
  if (!read_pair(text, member)) return false;
  const char* digits = strchr(text, '=') + 1;
  uint64_t size;
  return cli_parse_count(digits, strlen(digits), &size) && size <= UINT32_MAX;
}

// Other extensions are refused, so that none gets a format that it does not name. A path without
// one can be a pipe.
static bool read_save(const char* text, void* member) {
  if (!read_pair(text, member)) return false;
  const char *path = strchr(text, '=') + 1, *slash = strrchr(path, '/');
  return cli_has_extension(path, ".npy") || cli_has_extension(path, ".bin") ||
         cli_has_extension(path, ".png") || !strchr(slash ? slash : path, '.');
}

static bool read_count(const char* text, void* member) {
  uint64_t* count = member;
  return cli_parse_count(text, strlen(text), count) && *count >= 1 && *count <= MAX_COUNT;
}

static bool read_bytes(const char* text, void* member) {
  uint64_t* count = member;
  return cli_parse_count(text, strlen(text), count) && *count >= 1;
}

static bool read_real(const char* text, void* member) {
  char* end;
  double number = strtod(text, &end);
  *(double*)member = number;
  return end != text && !*end && isfinite(number) && number >= 0;
}

static bool read_seconds(const char* text, void* member) {
  return read_real(text, member) && *(double*)member > 0 && *(double*)member <= MAX_COUNT;
}

static bool read_size(const char* text, void* member) {
  uint32_t extents[3] = {1, 1, 1};
  for (size_t axis = 0;; ++axis) {
    size_t length = strcspn(text, ",");
    uint64_t extent;
    if (axis == 3 || !cli_parse_count(text, length, &extent) || extent > UINT32_MAX) return false;
    extents[axis] = (uint32_t)extent;
    if (!text[length]) break;
    text += length + 1;
  }
  *(cli_size_t*)member = (cli_size_t){true, {extents[0], extents[1], extents[2]}};
  return true;
}

static bool read_math(const char* text, void* member) {
  static const char* const names[] = {
      [GALVAN_MATH_FAST] = "fast", [GALVAN_MATH_RELAXED] = "relaxed", [GALVAN_MATH_SAFE] = "safe"};
  for (size_t i = 0; i < CLI_COUNT(names); ++i) {
    if (strcmp(text, names[i]) != 0) continue;
    *(galvan_math_t*)member = (galvan_math_t)i;
    return true;
  }
  return false;
}

static bool read_std(const char* text, void* member) {
  galvan_status_t status = galvan_std_find(text, member);
  galvan_status_free(status);
  return !status;
}

static bool read_ios(const char* text, void* member) {
  (void)text;
  return read_word("__METAL_IOS__", member);
}

static bool read_target(const char* text, void* member) {
  for (size_t i = 0; i < CLI_TARGET_COUNT; ++i) {
    if (strcmp(text, cli_targets[i]) == 0) return read_word(text, member);
  }
  return false;
}

typedef struct option_t {
  const char* name;
  const char* value;  // How help spells its value; NULL for a flag.
  unsigned commands;
  bool (*read)(const char* text, void* member);
  size_t offset;
  const char* help;
} option_t;

#define AT(member) offsetof(cli_options_t, member)

static const option_t table[] = {
    {"--threads", "X[,Y[,Z]]", RUNNING, read_size, AT(threads), "run exactly this many threads"},
    {"--groups", "X[,Y[,Z]]", RUNNING, read_size, AT(groups), "run this many whole threadgroups"},
    {"--group-size", "X[,Y[,Z]]", RUNNING, read_size, AT(group_size), "threads in a threadgroup"},
    {"--threadgroup-memory", "NAME=BYTES", RUNNING, read_byte_pair, AT(threadgroup_memory),
     "the size of a threadgroup parameter"},
    {"--device", "URI", RUNNING, read_text, AT(device), "cpu, cuda://1, ...; see galvan devices"},
    {"--print", "NAME", RUNNING, read_word, AT(prints), "write an argument's scalars, on one line"},
    {"--save", "NAME=FILE.npy|.bin|.png", RUNNING, read_save, AT(saves),
     "write a buffer or a texture to a file"},
    {"--expect", "NAME=VALUE", RUNNING, read_pair, AT(expectations),
     "fail unless an argument ends up as VALUE"},
    {"--tolerance", "T", RUNNING, read_real, AT(tolerance),
     "allow an error of T * max(1, |expected|)"},
    {"--timeout", "SECONDS", RUNNING, read_seconds, AT(timeout), "fail if the kernel runs longer"},
    {"--sanitize", NULL, CLI_RUN, read_flag, AT(sanitize), "find races and stray accesses, on cpu"},
    {"--sanitize-level", "RULE", CLI_RUN, read_word, AT(sanitize_levels),
     "[KERNEL/]KIND:off|warning|error"},
    {"--sarif", "FILE", CLI_RUN | CLI_COMPILE, read_text, AT(sarif), "write the findings as SARIF"},
    {"--samples", "N", CLI_BENCH, read_count, AT(samples),
     "time N runs (default: half a second's)"},
    {"--bytes", "N", CLI_BENCH, read_bytes, AT(bytes_moved), "bytes that one run moves, for GB/s"},
    {"--target", "cpu|cuda|metal", CLI_COMPILE | CLI_TRANSLATE, read_target, AT(targets),
     "what to compile for"},
    {"--arch", "ARCH", CLI_COMPILE | CLI_TRANSLATE, read_word, AT(archs),
     "sm_80, sm_90, x86-64-v3, ..."},
    {"--kernel", "GLOB", CLI_COMPILE, read_word, AT(kernels), "only entry points that match"},
    {"--constant-set", "'NAME=VALUE ...'", CLI_COMPILE, read_constant_set, AT(constant_sets),
     "also compile with these constants"},
    {"-j", "N", CLI_COMPILE, read_count, AT(jobs), "compile N at once (default: one per core)"},
    {"-o", "BUNDLE", CLI_COMPILE, read_text, AT(output), "write a bundle, if all compiled"},
    {"--json", NULL, CLI_DEVICES | CLI_REFLECT | CLI_COMPILE | CLI_BENCH | CLI_CACHE, read_flag,
     AT(json), "write the result as JSON"},
    {"--trace", "FILE.json", CLI_COMPILE | RUNNING, read_text, AT(trace),
     "write a trace that Perfetto opens"},
    {"-I", "DIR", READING, read_word, AT(include_directories), "look for includes in DIR too"},
    {"-D", "NAME[=VALUE]", READING, read_word, AT(defines), "define a macro"},
    {"--constant", "NAME=VALUE", READING, read_pair, AT(constants),
     "set a function constant, by name or index"},
    {"--math", "fast|relaxed|safe", READING, read_math, AT(math), "the math mode (default: fast)"},
    {"--std", "metal3.0|3.1|3.2|4.0|4.1", READING, read_std, AT(std),
     "the language version, as in metal4.0 (default: 3.2)"},
    {"--profile", "FAMILY", READING | CLI_TARGET_ENV, read_text, AT(profile),
     "keep to what apple6, mac2, ... can run"},
    {"--ios", NULL, READING, read_ios, AT(defines), "compile as for iOS, with its macros"},
    {"--debug", NULL, READING, read_flag, AT(debug), "let a debugger step through the source"},
    {"--format", "mlir|json", CLI_TARGET_ENV, read_text, AT(format),
     "how to write it (default: mlir)"},
    {"--cflags", NULL, CLI_SDK, read_flag, AT(sdk_cflags), "write clang's flags for compiling"},
    {"--libs", NULL, CLI_SDK, read_flag, AT(sdk_libs), "write clang's flags for linking"},
    {"--cmake", NULL, CLI_SDK, read_flag, AT(sdk_cmake), "write the path of a toolchain file"},
    {"--path", NULL, CLI_SDK, read_flag, AT(sdk_path), "write the SDK's folder"},
    {"--help", NULL, ~0U, read_flag, AT(help), "show this text"},
};

// Finds the option that `word` names. `out_value` is the value attached to it, or NULL.
static const option_t* find_option(const char* word, const char** out_value) {
  if (strcmp(word, "-h") == 0) word = "--help";
  for (size_t i = 0; i < CLI_COUNT(table); ++i) {
    size_t length = strlen(table[i].name);
    if (strncmp(word, table[i].name, length) != 0) continue;
    const char* rest = word + length;
    bool is_short = length == 2;
    if (*rest && !is_short && *rest != '=') continue;
    *out_value = !*rest ? NULL : is_short ? rest : rest + 1;
    return &table[i];
  }
  return NULL;
}

static galvan_status_t unknown_option(cli_command_id_t command, const char* word) {
  const char* name = cli_copy_text(word, strcspn(word, "="));
  for (size_t i = 0; i < CLI_COUNT(table); ++i) {
    if ((table[i].commands & command) && cli_is_near(name, table[i].name)) {
      return cli_invalid("unknown option '%s'; did you mean '%s'?", name, table[i].name);
    }
  }
  return cli_invalid("unknown option '%s'", name);
}

static galvan_status_t read_operand(cli_command_id_t command, const char* word,
                                    cli_options_t* options) {
  if (command == CLI_SDK && options->operands.count) {
    cli_words_add(&options->operands, word);
    return NULL;
  }
  if (!(command & RUNNING) || options->operands.count < 2) {
    return read_word(word, &options->operands) ? NULL : cli_invalid("an operand is empty");
  }
  if (read_pair(word, &options->arguments)) return NULL;
  return cli_invalid("expected an argument as NAME=VALUE, not '%s'", word);
}

galvan_status_t cli_options_parse(cli_command_id_t command, char** words, size_t count,
                                  cli_options_t* out_options) {
  bool has_options = true;
  for (size_t i = 0; i < count && !out_options->help; ++i) {
    const char *word = words[i], *value;
    if (!has_options || word[0] != '-' || !word[1]) {
      GALVAN_TRY(read_operand(command, word, out_options));
      if (command == CLI_SDK) has_options = false;  // The rest are its command's.
      continue;
    }
    has_options = strcmp(word, "--") != 0;
    if (!has_options) continue;
    const option_t* option = find_option(word, &value);
    if (!option) return unknown_option(command, word);
    if (!(option->commands & command)) {
      return cli_invalid("%s is not an option of this command", option->name);
    }
    if (!option->value && value) return cli_invalid("%s takes no value", option->name);
    if (option->value && !value) {
      if (++i == count) return cli_invalid("%s needs %s", option->name, option->value);
      value = words[i];
    }
    if (!option->read(value, (char*)out_options + option->offset)) {
      return cli_invalid("%s needs %s, not '%s'", option->name, option->value, value);
    }
  }
  size_t operand_count = out_options->operands.count;
  if (command & READING) out_options->source_count = command == CLI_COMPILE ? operand_count : 1;
  out_options->prints_result =
      out_options->json || out_options->prints.count || !(command & (CLI_RUN | CLI_COMPILE));
  return NULL;
}

void cli_options_describe(cli_command_id_t command) {
  for (size_t i = 0; i < CLI_COUNT(table); ++i) {
    const option_t* option = &table[i];
    if (!(option->commands & command)) continue;
    printf("  %-33s%s\n", cli_format("%s %s", option->name, option->value ? option->value : ""),
           option->help);
  }
}

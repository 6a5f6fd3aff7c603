// The command line, parsed. Whatever is wrong with it that shows without reading a file is found
// here, and is a usage error.
#ifndef GALVAN_CLI_OPTIONS_OPTIONS_H
#define GALVAN_CLI_OPTIONS_OPTIONS_H

#include "galvan/galvan.h"

// One bit for each command, so that an option can name all that take it.
typedef enum cli_command_id_t {
  CLI_DEVICES = 1 << 0,
  CLI_REFLECT = 1 << 1,
  CLI_COMPILE = 1 << 2,
  CLI_TRANSLATE = 1 << 3,
  CLI_RUN = 1 << 4,
  CLI_BENCH = 1 << 5,
  CLI_CACHE = 1 << 6,
  CLI_TARGET_ENV = 1 << 7,
  CLI_SDK = 1 << 8,
} cli_command_id_t;

enum { CLI_TARGET_COUNT = 3 };
extern const char* const cli_targets[CLI_TARGET_COUNT];

typedef struct cli_words_t {
  const char** items;
  size_t count;
} cli_words_t;

void cli_words_add(cli_words_t* words, const char* word);
const char* cli_words_join(const cli_words_t* words, const char* separator);

// Words of the form NAME=VALUE, split.
typedef struct cli_pairs_t {
  galvan_constant_t* items;
  size_t count;
} cli_pairs_t;

void cli_pairs_add(cli_pairs_t* pairs, galvan_constant_t pair);

typedef struct cli_size_t {
  bool is_set;
  galvan_size_t size;
} cli_size_t;

typedef struct cli_options_t {
  cli_words_t operands;
  size_t source_count;  // How many of the first operands are FILEs.
  bool prints_result;   // The command writes to standard output.
  bool help;
  bool json;
  const char* format;
  const char* trace;

  cli_words_t include_directories;
  cli_words_t defines;
  cli_pairs_t constants;
  galvan_math_t math;
  galvan_std_t std;
  const char* profile;
  bool debug;

  cli_words_t targets;
  cli_words_t archs;
  cli_words_t kernels;
  cli_words_t constant_sets;
  uint64_t jobs;
  const char* output;

  cli_pairs_t arguments;
  cli_size_t threads;
  cli_size_t groups;
  cli_size_t group_size;
  cli_pairs_t threadgroup_memory;
  const char* device;
  cli_words_t prints;
  cli_pairs_t saves;
  cli_pairs_t expectations;
  double tolerance;
  double timeout;  // In seconds; 0 is none.
  uint64_t samples;
  uint64_t bytes_moved;  // 0 if it was not given.
  bool sanitize;
  cli_words_t sanitize_levels;
  const char* sarif;

  bool sdk_cflags, sdk_libs, sdk_cmake, sdk_path;
} cli_options_t;

// Parses the words after the command's name. It checks each alone.
galvan_status_t cli_options_parse(cli_command_id_t command, char** words, size_t count,
                                  cli_options_t* out_options);

// Adds the NAME=VALUE words of `text`, which spaces separate. Returns false for any other word.
bool cli_split_pairs(const char* text, cli_pairs_t* pairs);

// Writes the command's options, with their help, to standard output.
void cli_options_describe(cli_command_id_t command);

#endif  // GALVAN_CLI_OPTIONS_OPTIONS_H

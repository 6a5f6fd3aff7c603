// The `galvan` program: picks a command, and turns its outcome into an exit status.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "commands/commands.h"
#include "launch/trace.h"
#include "options/outputs.h"
#include "support/memory.h"
#include "support/messages.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

#define RUN_USAGE "FILE KERNEL [NAME=VALUE]... [--threads X[,Y[,Z]] | --groups X[,Y[,Z]]]"
#define VALUE_HELP                                                                          \
  "NAME is a parameter's name or its buffer index. VALUE is one of:\n"                      \
  "  FILE.npy                     an array of the parameter's scalar type\n"                \
  "  FILE.bin                     raw bytes\n"                                              \
  "  1,2.5,-inf,0xff              scalars in memory order, without padding\n"               \
  "  '&OTHER'                     the very buffer of the parameter OTHER\n"                 \
  "  null                         a null pointer\n"                                         \
  "  zeros:N, iota:N, random:N    N elements of the parameter's type\n"                     \
  "  '{\"n\": 4, \"v\": [1, 2]}'      JSON for a struct, or a list of them; or FILE.json\n" \
  "For a texture, each of these can follow a format, as in bgra8Unorm:photo.png:\n"         \
  "  FILE.png, FILE.npy           a picture, or an array of height x width x channels\n"    \
  "  640x480, random:640x480      zeros or noise of that size\n"                            \
  "  like:OTHER                   zeros of the size of the texture OTHER\n"                 \
  "For a sampler: default, '{\"filter\": \"linear\"}' or filter::linear,address::repeat\n"  \
  "With no --threads or --groups, there is a thread for each texel of the first\n"          \
  "texture that the kernel writes.\n"

typedef struct command_t {
  const char* name;
  cli_command_id_t id;
  size_t min_operands;
  size_t max_operands;
  galvan_status_t (*check)(const cli_options_t* options);
  galvan_status_t (*execute)(const cli_options_t* options);
  const char* usage;
  const char* summary;
  const char* details;
  const char* example;
} command_t;

static const command_t commands[] = {
    {"devices", CLI_DEVICES, 0, 1, NULL, cli_devices, "[URI]", "list the devices, or describe one",
     "Lists each device with its URI and limits, and why a driver has none.\n"
     "A URI is driver[://path][?key=value&...].\n",
     "cpu --json"},
    {"reflect", CLI_REFLECT, 1, 2, NULL, cli_reflect, "FILE [KERNEL]",
     "list a file's kernels and their parameters",
     "Lists entry points, parameters and function constants without compiling.\n"
     "With KERNEL, compiles that one and adds its types' layouts and its limits.\n",
     "examples/saxpy.metal saxpy"},
    {"compile", CLI_COMPILE, 1, SIZE_MAX, cli_compile_check, cli_compile, "FILE...",
     "check that kernels compile, or make a bundle",
     "Builds every entry point for each --target (default: cpu) and --arch, with no\n"
     "device, and goes on past failures. Unset function constants get placeholders.\n"
     "A constant that is given several times is built with each value.\n"
     "A bundle is a FILE that runs on a machine with no compiler.\n",
     "examples/*.metal --target cpu --target cuda --arch sm_90 -o all.galvan"},
    {"translate", CLI_TRANSLATE, 2, 2, cli_translate_check, cli_translate,
     "FILE KERNEL --target cpu|cuda|metal", "show what a kernel becomes for a target",
     "Writes one entry point as LLVM IR for cpu, PTX for cuda or MSL for metal.\n",
     "examples/saxpy.metal saxpy --target cuda"},
    {"run", CLI_RUN, 2, 2, cli_run_check, cli_run, RUN_USAGE, "run a kernel once",
     "Runs a kernel once. Only --print writes to standard output.\n\n" VALUE_HELP,
     "examples/saxpy.metal saxpy x=iota:4 y=1,1,1,1 a=2 --threads 4 --print y"},
    {"bench", CLI_BENCH, 2, 2, cli_run_check, cli_bench, RUN_USAGE, "time a kernel",
     "Runs a kernel as 'run' does, then times more runs on the device and reports the\n"
     "median and the spread. Give --bytes to get GB/s too.\n\n" VALUE_HELP,
     "examples/saxpy.metal saxpy x=random:4000000 y=zeros:4000000 a=2 --threads 4000000"},
    {"target-env", CLI_TARGET_ENV, 0, 1, cli_target_env_check, cli_target_env, "[URI]",
     "tell a SPIR-V compiler what a device can do",
     "Writes the SPIR-V capabilities, extensions and limits of a device or a GPU family,\n"
     "as an MLIR #spirv.target_env attribute or as JSON.\n",
     "--profile metal3 --format json"},
    {"sdk", CLI_SDK, 0, SIZE_MAX, cli_sdk_check, cli_sdk, "[COMMAND [ARGUMENT]...]",
     "build or run a program that calls Metal, on Linux",
     "Tells a build where Galvan's Metal, Foundation and Objective-C runtime are.\n"
     "With COMMAND, runs it with the SDK's compilers, xcrun and libraries in its\n"
     "environment.\n",
     "clang -fobjc-arc examples/metal/add.m -framework Metal -o add"},
    {"cache", CLI_CACHE, 1, 1, cli_cache_check, cli_cache, "info|clear",
     "show or empty the cache of compiled kernels",
     "Shows the cache's folder and size, or removes its entries.\n", "info"},
};

static void print_overview(FILE* stream) {
  fputs("usage: galvan COMMAND [ARGUMENT]...\n\n", stream);
  fputs("Runs Metal compute kernels on Apple GPUs, NVIDIA GPUs and CPUs.\n\nCommands:\n", stream);
  for (size_t i = 0; i < CLI_COUNT(commands); ++i) {
    fprintf(stream, "  %-12s%s\n", commands[i].name, commands[i].summary);
  }
  fputs(
      "\nA FILE is Metal source, SPIR-V or a bundle; - is standard input.\n"
      "'galvan COMMAND --help' has the details, and 'galvan --version' the version.\n"
      "\nEnvironment (docs/reference.md has the rest):\n"
      "  GALVAN_DEVICE      the default device (otherwise the first of metal, cuda, cpu)\n"
      "  GALVAN_CACHE_DIR   where compiled kernels are kept\n"
      "\nExit status: 0 success; 1 a compile error, a failed run or --expect, or a\n"
      "sanitizer error; 2 wrong usage.\n",
      stream);
}

static void print_help(const command_t* command) {
  printf("usage: galvan %s %s\n\n%s\nOptions:\n", command->name, command->usage, command->details);
  cli_options_describe(command->id);
  printf("\nExample:\n  galvan %s %s\n", command->name, command->example);
}

static const command_t* find_command(const char* name) {
  const char* hint = "'galvan --help' lists them";
  for (size_t i = 0; i < CLI_COUNT(commands); ++i) {
    if (strcmp(name, commands[i].name) == 0) return &commands[i];
    if (cli_is_near(name, commands[i].name))
      hint = cli_format("did you mean '%s'?", commands[i].name);
  }
  fprintf(stderr, "galvan: error: no command named '%s'; %s\n", name, hint);
  return NULL;
}

static galvan_status_t parse(const command_t* command, char** words, size_t count,
                             cli_options_t* options) {
  GALVAN_TRY(cli_options_parse(command->id, words, count, options));
  if (options->help) return NULL;
  const cli_words_t* operands = &options->operands;
  if (operands->count < command->min_operands) return cli_invalid("an operand is missing");
  if (operands->count > command->max_operands) {
    return cli_invalid("unexpected operand '%s'", operands->items[command->max_operands]);
  }
  if (command->check) GALVAN_TRY(command->check(options));
  return cli_outputs_plan(options);
}

static int finish(galvan_status_t status) {
  if (status && *galvan_status_message(status)) cli_report(status);
  int exit_status = status ? EXIT_FAILED : EXIT_DONE;
  galvan_status_free(status);
  return exit_status;
}

static int execute(const command_t* command, const cli_options_t* options) {
  if (finish(cli_trace_begin(options))) return EXIT_FAILED;
  galvan_status_t status = command->execute(options);
  bool must_not_wait = cli_leaves_work_running(status);
  fflush(stdout);
  int exit_status = finish(status);
  if (finish(cli_trace_end(options))) exit_status = EXIT_FAILED;
  if (cli_outputs_clash()) exit_status = EXIT_USAGE;
  if (must_not_wait) _exit(exit_status);
  return exit_status;
}

static int dispatch(char** words, size_t count) {
  if (count == 0) {
    print_overview(stderr);
    return EXIT_USAGE;
  }
  if (strcmp(words[0], "--version") == 0) {
    printf("galvan %s\n", galvan_version());
    return EXIT_DONE;
  }
  bool is_help =
      !strcmp(words[0], "--help") || !strcmp(words[0], "-h") || !strcmp(words[0], "help");
  if (is_help && count == 1) {
    print_overview(stdout);
    return EXIT_DONE;
  }
  const command_t* command = find_command(words[is_help]);
  if (!command) return EXIT_USAGE;
  cli_options_t options = {.help = is_help};
  if (command->id != CLI_SDK) options.trace = cli_trace_take_variable();
  if (finish(parse(command, words + 1, count - 1, &options))) {
    fprintf(stderr, "usage: galvan %s %s\nSee 'galvan %s --help'.\n", command->name, command->usage,
            command->name);
    return EXIT_USAGE;
  }
  if (!options.help) return execute(command, &options);
  print_help(command);
  return EXIT_DONE;
}

int main(int argc, char** argv) {
  int exit_status = dispatch(argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
  cli_free_all();
  if (fflush(stdout) == 0 && !ferror(stdout)) return exit_status;
  fprintf(stderr, "galvan: error: cannot write to standard output: %s\n", strerror(errno));
  return EXIT_FAILED;
}

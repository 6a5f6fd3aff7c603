#include "drivers/cpu/compile.h"

#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/strings.h"
#include "drivers/cpu/toolchain.h"

#define MAX_BINARY_SIZE ((size_t)1 << 30)

// What is true of one compilation. Each flag has the facts under which it is passed.
enum {
  ALWAYS = 0,
  GCC = 1 << 0,
  CLANG = 1 << 1,
  X86 = 1 << 2,
  ARM = 1 << 3,
  ELF = 1 << 4,
  MACH_O = 1 << 5,
  OPTIMIZED = 1 << 6,
  DEBUGGED = 1 << 7,
  FUSED = 1 << 8,
  UNFUSED = 1 << 9,
  UNCHECKED = 1 << 10,
  CHECKED = 1 << 11,
  CHECKED_FOR_WRAP = 1 << 12,
  FIBERS = 1 << 13,
};

#define TRUNCATIONS "implicit-signed-integer-truncation,implicit-unsigned-integer-truncation"

typedef struct flag_t {
  unsigned facts;
  const char* text;
} flag_t;

static const flag_t compile_flags[] = {
    {ALWAYS, "-std=c++17"},
    {ALWAYS, "-nostdinc"},
    {ALWAYS, "-w"},
    {ALWAYS, "-pipe"},
    {ALWAYS, "-fno-exceptions"},
    {ALWAYS, "-fno-rtti"},
    {ALWAYS, "-fno-threadsafe-statics"},
    {GCC, "-fmax-errors=20"},
    {GCC, "-fno-diagnostics-show-caret"},
    {CLANG, "-fno-caret-diagnostics"},

    // What kernels expect of the language.
    {ALWAYS, "-fsigned-char"},
    {UNCHECKED, "-fwrapv"},
    {ALWAYS, "-fno-strict-aliasing"},
    {ALWAYS, "-fno-finite-loops"},
    {ALWAYS, "-fno-math-errno"},
    {ALWAYS, "-fno-trapping-math"},
    {FUSED, "-ffp-contract=fast"},
    {UNFUSED, "-ffp-contract=off"},
    // From version 16, `packed` would pass over members with constructors, such as vectors.
    {ELF | CLANG, "-fclang-abi-compat=12"},

    // Fibers: a large frame must not step over its guard, and a switch is a plain jump.
    {ELF | X86, "-fstack-clash-protection"},
    {ELF | ARM | GCC, "-fstack-clash-protection"},
    {ALWAYS, "-fno-stack-protector"},
    {X86, "-mno-red-zone"},
    {X86, "-fcf-protection=none"},
    {ARM, "-mbranch-protection=none"},
    {ARM | ELF, "-mno-outline-atomics"},

    {OPTIMIZED, "-O3"},
    {OPTIMIZED, "-fomit-frame-pointer"},
    {OPTIMIZED, "-fno-asynchronous-unwind-tables"},
    // Clang's `flatten` goes only one call deep.
    {CLANG, "-mllvm"},
    {CLANG, "-inline-threshold=10000"},
    {OPTIMIZED | ELF, "-s"},
    // Interleaves independent chains of arithmetic, as g++ does unasked on other processors.
    {OPTIMIZED | GCC | X86, "-fschedule-insns"},
    {OPTIMIZED | GCC | X86, "-fsched-pressure"},
    // No register survives a switch, so these passes only cost time.
    {OPTIMIZED | FIBERS | GCC, "-fno-gcse"},
    {OPTIMIZED | FIBERS | GCC, "-fno-gcse-after-reload"},
    {DEBUGGED, "-O0"},
    {DEBUGGED, "-g"},
    {CLANG, "-fno-sanitize=undefined"},  // Zig's clang has it on by default.

    // The sanitizer needs the library inlined, so that each access has a line of the user's, and
    // needs accesses and barriers neither merged nor dropped.
    {CHECKED, "-O1"},
    {CHECKED, "-gdwarf-4"},
    {CHECKED, "-g1"},
    {CHECKED, "-gcolumn-info"},
    {CHECKED, "-fno-optimize-sibling-calls"},
    {CHECKED | GCC, "-fsanitize=thread,alignment,signed-integer-overflow,bounds-strict"},
    {CHECKED | GCC, "--param=tsan-instrument-func-entry-exit=0"},
    {CHECKED | GCC, "-fno-move-loop-stores"},
    // Straight to the front end, or the compiler's driver would add the sanitizers' own libraries.
    {CHECKED | CLANG, "-Xclang"},
    {CHECKED | CLANG, "-fsanitize=thread,alignment,signed-integer-overflow,array-bounds"},
    {CHECKED | CLANG, "-Xclang"},
    {CHECKED | CLANG, "-fsanitize-recover=alignment,signed-integer-overflow,array-bounds"},
    {CHECKED | CLANG, "-mllvm"},
    {CHECKED | CLANG, "-tsan-instrument-func-entry-exit=0"},
    {CHECKED | CLANG, "-mllvm"},
    {CHECKED | CLANG, "-tsan-instrument-read-before-write"},
    {CHECKED | CLANG, "-mllvm"},
    {CHECKED | CLANG, "-simplifycfg-hoist-common=0"},
    {CHECKED | CLANG, "-mllvm"},
    {CHECKED | CLANG, "-simplifycfg-sink-common=0"},
    {CHECKED | CLANG, "-mllvm"},
    {CHECKED | CLANG, "-enable-tail-merge=0"},
    {CHECKED_FOR_WRAP, "-Xclang"},
    {CHECKED_FOR_WRAP, "-fsanitize-recover=unsigned-integer-overflow," TRUNCATIONS},
    {CHECKED_FOR_WRAP, "-Xclang"},
    {CHECKED_FOR_WRAP, "-fsanitize=unsigned-integer-overflow," TRUNCATIONS},
    {CHECKED, "-Wl,-Bsymbolic"},

    {ALWAYS, "-fPIC"},
    {ALWAYS, "-fvisibility=hidden"},
    {ALWAYS, "-shared"},
};

// Leaving out the C++ library halves the time to link.
static const flag_t link_flags[] = {
    {ELF, "-nostdlib"},
    {ELF, "-Wl,--as-needed,--no-undefined"},
    // Zig's linker would drop the layout records.
    {ELF, "-Wl,--no-gc-sections"},
    {ELF, "-lm"},
    {ELF, "-lc"},
    {ELF, "-lgcc"},
    {MACH_O | CLANG, "-nostdlib++"},
};

typedef struct build_t {
  const galvan_backend_kernel_request_t* request;
  const gv_cpu_arch_t* arch;
  unsigned checks;  // UNCHECKED, or CHECKED and perhaps CHECKED_FOR_WRAP.
  gv_arena_t arena;
  gv_cpu_toolchain_t toolchain;
  bool is_clang;
  gv_translation_t translation;
  galvan_blob_t directory;
  galvan_blob_t source_path;
  galvan_blob_t binary_path;
} build_t;

static void build_free(build_t* build) {
  if (build->directory.data) gv_directory_remove(build->directory.data);
  galvan_blob_free(&build->directory);
  galvan_blob_free(&build->source_path);
  galvan_blob_free(&build->binary_path);
  gv_translation_free(&build->translation);
  gv_arena_free(&build->arena);
}

static galvan_status_t find_arch(const gv_cpu_compiler_t* compiler, const char* name,
                                 build_t* build) {
  if (!name) name = "native";
  build->checks = gv_ends_with(name, GV_CPU_CHECKED)            ? CHECKED
                  : gv_ends_with(name, GV_CPU_CHECKED_FOR_WRAP) ? CHECKED | CHECKED_FOR_WRAP
                                                                : UNCHECKED;
  if (build->checks & CHECKED) name = gv_arena_copy(&build->arena, name, strcspn(name, "+"));
  return name ? gv_cpu_arch_find(&compiler->host, name, &build->arch) : gv_out_of_memory();
}

static galvan_status_t find_toolchain(build_t* build) {
  return gv_cpu_toolchain_find(&build->arena, build->checks & CHECKED_FOR_WRAP, &build->toolchain);
}

static galvan_status_t find_dialect(build_t* build) {
  GALVAN_TRY(find_toolchain(build));
  GALVAN_TRY(gv_cpu_toolchain_is_clang(&build->toolchain, &build->is_clang));
  if (build->is_clang || !(build->checks & CHECKED_FOR_WRAP)) return NULL;
  return galvan_status_create(
      GALVAN_UNSUPPORTED, "the sanitizer's 'wrap' check needs clang++, but the compiler is '%s'",
      build->toolchain.words[0]);
}

static void write_prologue(const build_t* build, gv_text_t* text) {
  // g++ hands the file's path to its assembler unescaped.
  gv_text_string(text, "#line 2 \"kernel.cpp\"\n");
  gv_text_string(text, gv_embedded_find("stdlib/cpu/abi.h")->text);
  gv_text_string(text, gv_embedded_find("stdlib/cpu/machine.h")->text);
  if (build->checks & CHECKED) gv_text_string(text, gv_embedded_find("stdlib/cpu/checks.h")->text);
}

static void write_epilogue(const build_t* build, gv_text_t* text) {
  bool is_checked = build->checks & CHECKED;
  bool is_general = is_checked || build->request->variant == GALVAN_VARIANT_GENERAL;
  gv_text_format(text,
                 "extern \"C\" __attribute__((visibility(\"default\")))%s\n"
                 "void %s(galvan_cpu_worker* worker) {\n%s"
                 "  using namespace __msl;\n"
                 "  galvan_cpu_call(worker, __galvan::cpu::run_groups<__galvan_kernel, %d, %d>);\n"
                 "}\n",
                 is_checked ? " GALVAN_CPU_UNCHECKED" : "", GV_CPU_ENTRY_NAME,
                 is_checked ? "  galvan_cpu_is_loaded = true;\n" : "", !is_checked, is_general);
}

static galvan_status_t translate(const gv_cpu_compiler_t* compiler, build_t* build) {
  static const char* const defines[] = {"__GALVAN_SANITIZE__"};
  gv_text_t prologue = {0};
  gv_text_t epilogue = {0};
  write_prologue(build, &prologue);
  write_epilogue(build, &epilogue);
  const gv_target_t target = {
      .dialect = build->is_clang ? GV_DIALECT_CLANG : GV_DIALECT_GCC,
      .root = "stdlib/cpu/library.h",
      .defines = defines,
      .define_count = build->checks & CHECKED ? 1 : 0,
      .prologue = gv_text_get(&prologue),
      .epilogue = gv_text_get(&epilogue),
  };
  // The sanitizer reads the debugging information itself, as positions in the translation.
  galvan_backend_kernel_request_t request = *build->request;
  request.debug &= build->checks == UNCHECKED;
  galvan_status_t status =
      prologue.failed || epilogue.failed
          ? gv_out_of_memory()
          : gv_translate(compiler->translator, &target, &request, &build->translation);
  gv_text_free(&prologue);
  gv_text_free(&epilogue);
  return status;
}

static unsigned facts_of(const build_t* build) {
#ifdef __APPLE__
  unsigned facts = MACH_O;
#else
  unsigned facts = ELF;
#endif
  facts |= build->is_clang ? CLANG : GCC;
  facts |= build->arch->is_arm ? ARM : X86;
  facts |= build->checks;
  if (build->checks == UNCHECKED) facts |= build->request->debug ? DEBUGGED : OPTIMIZED;
  facts |= build->translation.allow_contraction ? FUSED : UNFUSED;
  if (build->translation.uses & GV_CPU_USES_FIBERS) facts |= FIBERS;
  return facts;
}

static const char** add_flags(const char** next, const flag_t* flags, size_t count,
                              unsigned facts) {
  for (size_t i = 0; i < count; i++) {
    if (!(flags[i].facts & ~facts)) *next++ = flags[i].text;
  }
  return next;
}

static galvan_status_t explain_failure(const build_t* build, const gv_process_result_t* result) {
  const char* log = result->output.data ? result->output.data : "";
  if (strstr(log, "kernel.cpp") || strstr(log, ": error: ")) {
    return gv_translation_explain(&build->translation, "kernel.cpp", log);
  }
  return galvan_status_create(
      GALVAN_COMPILE_ERROR, "kernel '%s': the C++ compiler '%s' failed with status %d%s%.2000s",
      build->request->name, build->toolchain.words[0], result->exit_code, *log ? ":\n" : "", log);
}

static galvan_status_t run_compiler(const build_t* build) {
  const char*
      arguments[GV_CPU_MAX_COMPILER_WORDS + GV_COUNT(compile_flags) + GV_COUNT(link_flags) + 5];
  const char** next = arguments;
  for (size_t i = 0; i < build->toolchain.word_count; i++) *next++ = build->toolchain.words[i];
  next = add_flags(next, compile_flags, GV_COUNT(compile_flags), facts_of(build));
  *next++ = build->arch->flag;
  *next++ = "-o";
  *next++ = build->binary_path.data;
  *next++ = build->source_path.data;
  next = add_flags(next, link_flags, GV_COUNT(link_flags), facts_of(build));
  *next = NULL;

  gv_process_result_t result = {0};
  galvan_status_t status = gv_process_run(arguments, gv_compile_timeout_ns(), &result);
  // The exit code reads 0 in a host that ignores SIGCHLD.
  bool has_complained = result.output.size > 0 && access(build->binary_path.data, F_OK) != 0;
  if (!status && (result.exit_code != 0 || has_complained))
    status = explain_failure(build, &result);
  galvan_blob_free(&result.output);
  return status;
}

static galvan_status_t compile(const gv_cpu_compiler_t* compiler, build_t* build,
                               galvan_blob_t* out_binary) {
  GALVAN_TRY(find_arch(compiler, build->request->arch, build));
  GALVAN_TRY(find_dialect(build));
  GALVAN_TRY(translate(compiler, build));
  GALVAN_TRY(gv_directory_create_temporary(&build->directory));
  GALVAN_TRY(gv_path_join(build->directory.data, "kernel.cpp", &build->source_path));
  GALVAN_TRY(gv_path_join(build->directory.data, "kernel.so", &build->binary_path));
  const galvan_blob_t* text = &build->translation.text;
  GALVAN_TRY(gv_file_write(build->source_path.data, text->data, text->size));
  GALVAN_TRY(run_compiler(build));
  return galvan_status_annotate(gv_file_read(build->binary_path.data, MAX_BINARY_SIZE, out_binary),
                                "while reading what the C++ compiler '%s' wrote",
                                build->toolchain.words[0]);
}

galvan_status_t gv_cpu_compile(const gv_cpu_compiler_t* compiler,
                               const galvan_backend_kernel_request_t* request,
                               galvan_blob_t* out_binary) {
  build_t build = {.request = request};
  galvan_status_t status = compile(compiler, &build, out_binary);
  build_free(&build);
  return status;
}

galvan_status_t gv_cpu_translation(const gv_cpu_compiler_t* compiler,
                                   const galvan_backend_kernel_request_t* request,
                                   gv_translation_t* out_translation) {
  build_t build = {.request = request};
  galvan_status_t status = find_arch(compiler, request->arch, &build);
  if (!status) status = find_dialect(&build);
  // Without a compiler, the text is the one that g++ would get.
  if (!status || galvan_status_code(status) == GALVAN_UNAVAILABLE) {
    galvan_status_free(status);
    status = translate(compiler, &build);
  }
  *out_translation = build.translation;
  build.translation = (gv_translation_t){0};
  build_free(&build);
  return status;
}

galvan_status_t gv_cpu_translate(const gv_cpu_compiler_t* compiler,
                                 const galvan_backend_kernel_request_t* request,
                                 galvan_blob_t* out_text) {
  gv_translation_t translation;
  galvan_status_t status = gv_cpu_translation(compiler, request, &translation);
  if (!status) status = galvan_blob_copy(translation.text.data, translation.text.size, out_text);
  gv_translation_free(&translation);
  return status;
}

galvan_status_t gv_cpu_compiler_identity(const gv_cpu_compiler_t* compiler, const char* arch,
                                         galvan_blob_t* out_text) {
  build_t build = {0};
  galvan_status_t status = find_arch(compiler, arch, &build);
  if (!status) status = find_toolchain(&build);
  if (!status) {
    gv_text_t text = {0};
    gv_cpu_toolchain_identify(&build.toolchain, &text);
    gv_text_format(&text, "%s %u", build.arch->name, build.checks);
    status = gv_text_finish(&text, out_text);
  }
  build_free(&build);
  return status;
}

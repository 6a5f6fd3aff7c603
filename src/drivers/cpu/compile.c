#include "drivers/cpu/compile.h"

#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/process.h"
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
};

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
    {ALWAYS, "-fwrapv"},
    {ALWAYS, "-fno-strict-aliasing"},
    {ALWAYS, "-fno-finite-loops"},
    {ALWAYS, "-fno-math-errno"},
    {ALWAYS, "-fno-trapping-math"},
    {FUSED, "-ffp-contract=fast"},
    {UNFUSED, "-ffp-contract=off"},

    // Fibers: a large frame must not step over its guard, and a switch is a plain jump.
    {ELF | X86, "-fstack-clash-protection"},
    {ELF | ARM | GCC, "-fstack-clash-protection"},
    {ALWAYS, "-fno-stack-protector"},
    {X86, "-fcf-protection=none"},
    {ARM, "-mbranch-protection=none"},
    {ARM | ELF, "-mno-outline-atomics"},

    {OPTIMIZED, "-O3"},
    {OPTIMIZED, "-fomit-frame-pointer"},
    {OPTIMIZED, "-fno-asynchronous-unwind-tables"},
    // Clang's `flatten` goes only one call deep.
    {OPTIMIZED | CLANG, "-mllvm"},
    {OPTIMIZED | CLANG, "-inline-threshold=10000"},
    {OPTIMIZED | ELF, "-s"},
    {DEBUGGED, "-O0"},
    {DEBUGGED, "-g"},
    {CLANG, "-fno-sanitize=undefined"},  // Zig's clang has it on by default.

    {ALWAYS, "-fPIC"},
    {ALWAYS, "-fvisibility=hidden"},
    {ALWAYS, "-shared"},
};

// Leaving out the C++ library halves the time to link.
static const flag_t link_flags[] = {
    {ELF, "-nostdlib"}, {ELF, "-Wl,--as-needed,--no-undefined"}, {ELF, "-lm"}, {ELF, "-lc"},
    {ELF, "-lgcc"},     {MACH_O | CLANG, "-nostdlib++"},
};

typedef struct build_t {
  const galvan_backend_kernel_request_t* request;
  const gv_cpu_arch_t* arch;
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
                                 const gv_cpu_arch_t** out_arch) {
  return gv_cpu_arch_find(&compiler->host, name ? name : "native", out_arch);
}

static galvan_status_t find_toolchain(build_t* build) {
  GALVAN_TRY(gv_cpu_toolchain_find(&build->arena, &build->toolchain));
  return gv_cpu_toolchain_is_clang(&build->toolchain, &build->is_clang);
}

static void write_epilogue(const build_t* build, gv_text_t* text) {
  gv_text_format(text,
                 "static inline unsigned galvan_cpu_uses() {\n"
                 "  return __msl::__galvan_kernel::uses;\n"
                 "}\n"
                 "extern \"C\" __attribute__((visibility(\"default\")))\n"
                 "void " GV_CPU_ENTRY_NAME
                 "(galvan_cpu_worker* worker) {\n"
                 "  using namespace __msl;\n"
                 "  galvan_cpu_call(worker, __galvan::cpu::run_groups<__galvan_kernel, %s>);\n"
                 "}\n",
                 build->request->variant == GALVAN_VARIANT_GENERAL ? "true" : "false");
}

static galvan_status_t translate(const gv_cpu_compiler_t* compiler, build_t* build) {
  GALVAN_TRY(find_arch(compiler, build->request->arch, &build->arch));
  gv_text_t prologue = {0};
  gv_text_t epilogue = {0};
  gv_text_string(&prologue, gv_embedded_find("stdlib/cpu/abi.h")->text);
  gv_text_string(&prologue, gv_embedded_find("stdlib/cpu/machine.h")->text);
  write_epilogue(build, &epilogue);
  const gv_target_t target = {
      .dialect = build->is_clang ? GV_DIALECT_CLANG : GV_DIALECT_GCC,
      .root = "stdlib/cpu/library.h",
      .prologue = gv_text_get(&prologue),
      .epilogue = gv_text_get(&epilogue),
  };
  galvan_status_t status =
      prologue.failed || epilogue.failed
          ? gv_out_of_memory()
          : gv_translate(compiler->translator, &target, build->request, &build->translation);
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
  facts |= build->request->debug ? DEBUGGED : OPTIMIZED;
  facts |= build->translation.allow_contraction ? FUSED : UNFUSED;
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
  if (strstr(log, build->source_path.data) || strstr(log, ": error: ")) {
    return gv_translation_explain(&build->translation, build->source_path.data, log);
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
  if (!status && result.exit_code != 0) status = explain_failure(build, &result);
  galvan_blob_free(&result.output);
  return status;
}

static galvan_status_t compile(const gv_cpu_compiler_t* compiler, build_t* build,
                               galvan_blob_t* out_binary) {
  GALVAN_TRY(find_toolchain(build));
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

galvan_status_t gv_cpu_translate(const gv_cpu_compiler_t* compiler,
                                 const galvan_backend_kernel_request_t* request,
                                 galvan_blob_t* out_text) {
  build_t build = {.request = request};
  galvan_status_t status = find_toolchain(&build);
  // Without a compiler, the text is the one that g++ would get.
  if (!status || galvan_status_code(status) == GALVAN_UNAVAILABLE) {
    galvan_status_free(status);
    status = translate(compiler, &build);
  }
  if (!status) {
    status = galvan_blob_copy(build.translation.text.data, build.translation.text.size, out_text);
  }
  build_free(&build);
  return status;
}

galvan_status_t gv_cpu_compiler_identity(const gv_cpu_compiler_t* compiler, const char* arch,
                                         galvan_blob_t* out_text) {
  build_t build = {0};
  GALVAN_TRY(find_arch(compiler, arch, &build.arch));
  galvan_status_t status = gv_cpu_toolchain_find(&build.arena, &build.toolchain);
  if (!status) {
    gv_text_t text = {0};
    gv_cpu_toolchain_identify(&build.toolchain, &text);
    gv_text_string(&text, build.arch->name);
    status = gv_text_finish(&text, out_text);
  }
  build_free(&build);
  return status;
}

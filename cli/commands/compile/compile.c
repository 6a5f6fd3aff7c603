// galvan compile: lists a job for each file, entry point, target, arch and set of constants,
// then runs them.
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "commands/commands.h"
#include "commands/compile/checks.h"
#include "commands/compile/constants.h"
#include "commands/compile/jobs.h"
#include "launch/source.h"
#include "options/outputs.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"

typedef struct build_t {
  const cli_options_t* options;
  galvan_driver_t* drivers[CLI_TARGET_COUNT];  // NULL for a target that is not wanted.
  galvan_library_t** libraries;                // Of the sources together, and of each other file.
  size_t library_count;
  cli_job_t* jobs;
  size_t job_count;
  bool* is_glob_used;
} build_t;

static bool contains(const char* const* words, size_t count, const char* word) {
  for (size_t i = 0; i < count; ++i) {
    if (strcmp(words[i], word) == 0) return true;
  }
  return false;
}

// Without --target, the archs imply their targets, and no arch implies cpu.
static bool wants_target(const cli_options_t* options, const char* target) {
  const cli_words_t *targets = &options->targets, *archs = &options->archs;
  if (targets->count) return contains(targets->items, targets->count, target);
  for (size_t i = 0; i < archs->count; ++i) {
    if (strcmp(cli_target_of_arch(archs->items[i]), target) == 0) return true;
  }
  return archs->count == 0 && strcmp(target, "cpu") == 0;
}

// With a single target, it is that target's to refuse an arch that it does not know.
static const char* target_for(const cli_options_t* options, const char* arch) {
  return options->targets.count == 1 ? options->targets.items[0] : cli_target_of_arch(arch);
}

galvan_status_t cli_compile_check(const cli_options_t* options) {
  for (size_t i = 0; i < options->archs.count; ++i) {
    const char *arch = options->archs.items[i], *target = target_for(options, arch);
    if (strcmp(target, "metal") == 0) return cli_invalid("--target metal takes no --arch");
    if (wants_target(options, target)) continue;
    return cli_invalid("--arch %s needs --target %s", arch, target);
  }
  return NULL;
}

static void add_job(build_t* build, cli_job_t job) {
  build->jobs = cli_grow(build->jobs, build->job_count, sizeof(job));
  build->jobs[build->job_count++] = job;
}

static bool is_selected(build_t* build, const char* name) {
  const cli_words_t* globs = &build->options->kernels;
  bool is_match = globs->count == 0;
  for (size_t i = 0; i < globs->count; ++i) {
    if (strcmp(globs->items[i], name) != 0 && fnmatch(globs->items[i], name, 0) != 0) continue;
    build->is_glob_used[i] = is_match = true;
  }
  return is_match;
}

static void add_entry_points(build_t* build, cli_job_t job) {
  for (size_t i = 0; i < galvan_library_entry_count(job.library); ++i) {
    const galvan_kernel_info_t* entry = galvan_library_entry_at(job.library, i);
    job.kernel = entry->name;
    if (build->options->operands.count > 1 && entry->file) job.file = entry->file;
    if (!entry->stage && is_selected(build, job.kernel)) add_job(build, job);
  }
}

static void add_archs(build_t* build, cli_job_t job) {
  const cli_words_t* archs = &build->options->archs;
  for (size_t i = 0; i < archs->count; ++i) {
    const char* arch = archs->items[i];
    if (strcmp(target_for(build->options, arch), job.target) != 0) continue;
    job.settings.arch = arch;
    if (!contains(archs->items, i, arch)) add_entry_points(build, job);
  }
  if (!job.settings.arch) add_entry_points(build, job);
}

static void add_targets(build_t* build, cli_job_t job) {
  for (size_t i = 0; i < CLI_TARGET_COUNT; ++i) {
    job.target = cli_targets[i];
    job.settings.driver = build->drivers[i];
    if (build->drivers[i]) add_archs(build, job);
  }
}

// It follows the library's kernels. Those who pick kernels hear only of them.
static void add_check(build_t* build, cli_job_t job) {
  const cli_options_t* options = build->options;
  bool compiles = wants_target(options, "cpu") || wants_target(options, "cuda");
  if (options->kernels.count || !compiles) return;
  add_job(build, (cli_job_t){.file = job.file, .is_check = true, .library = job.library});
}

static void note_other_stages(build_t* build, const galvan_library_t* library) {
  const galvan_kernel_info_t* entry;
  for (size_t i = 0; (entry = galvan_library_entry_at(library, i)); ++i) {
    if (!entry->stage || !is_selected(build, entry->name)) continue;
    cli_note(cli_format("%s: note: the %s function '%s' is skipped; only Apple GPUs run it",
                        entry->file ? cli_format("%s:%u", entry->file, entry->line) : "galvan",
                        entry->stage, entry->name));
  }
}

// Returns whether the library could be read.
static bool add_library(build_t* build, cli_job_t job) {
  cli_constant_sets_t sets = {0};
  if (job.library) build->libraries[build->library_count++] = job.library;
  if (!job.error) job.error = cli_constant_sets(build->options, job.library, &sets);
  if (job.error) {
    cli_report(job.error);
    add_job(build, job);
    return false;
  }
  note_other_stages(build, job.library);
  for (size_t i = 0; i < sets.count; ++i) {
    job.settings = (galvan_compile_options_t){.struct_size = sizeof(job.settings),
                                              .constants = sets.items[i].items,
                                              .constant_count = sets.items[i].count,
                                              .placeholders = true};
    add_targets(build, job);
  }
  add_check(build, job);
  return true;
}

// Apple's compiled code has been linked already.
static bool is_compiled(const galvan_library_t* library) {
  const galvan_kernel_info_t* first = galvan_library_entry_at(library, 0);
  return first && !first->file;
}

// Returns whether all could be read.
static bool add_files(build_t* build) {
  const cli_words_t* files = &build->options->operands;
  galvan_library_t** sources = (galvan_library_t**)cli_allocate(files->count, sizeof(void*));
  size_t count = 0;
  bool has_read_all = true;
  for (size_t i = 0; i < files->count && !cli_outputs_clash(); ++i) {
    cli_job_t job = {.file = files->items[i]};
    job.error = cli_load_library(build->options, job.file, NULL, &job.library);
    if (!job.error && !galvan_library_entry_count(job.library)) {
      cli_note(cli_format("galvan: note: %s has no kernel", job.file));
    }
    if (job.error || files->count == 1 || is_compiled(job.library)) {
      has_read_all &= add_library(build, job);
    } else {
      sources[count++] = job.library;
    }
  }
  cli_job_t whole = {.file = "the library"};
  if (count) whole.error = galvan_library_link(NULL, sources, count, &whole.library);
  for (size_t i = 0; i < count; ++i) galvan_library_release(sources[i]);
  return (!count || add_library(build, whole)) && has_read_all;
}

static galvan_status_t check_all_used(const build_t* build) {
  const cli_options_t* options = build->options;
  for (size_t i = 0; i < options->kernels.count; ++i) {
    if (build->is_glob_used[i]) continue;
    const char* glob = options->kernels.items[i];
    if (build->library_count == 1 && !strpbrk(glob, "*?[")) {
      size_t index;  // The library's own error suggests the nearest name.
      GALVAN_TRY(galvan_library_find_entry(build->libraries[0], glob, &index));
    }
    return cli_invalid("no kernel matches '%s'; 'galvan reflect' lists them", glob);
  }
  return cli_constants_check_declared(options, build->libraries, build->library_count);
}

static galvan_status_t plan(build_t* build) {
  const cli_options_t* options = build->options;
  for (size_t i = 0; i < CLI_TARGET_COUNT; ++i) {
    if (!wants_target(options, cli_targets[i])) continue;
    GALVAN_TRY(cli_create_driver(cli_targets[i], &build->drivers[i]));
  }
  bool has_read_all = add_files(build);
  if (cli_outputs_clash()) return cli_already_reported();
  return has_read_all ? check_all_used(build) : NULL;
}

static galvan_status_t write_bundle(const build_t* build) {
  galvan_binary_t** binaries = (galvan_binary_t**)cli_allocate(build->job_count, sizeof(void*));
  for (size_t i = 0; i < build->job_count; ++i) binaries[i] = build->jobs[i].binary;
  galvan_blob_t bundle;
  GALVAN_TRY(galvan_bundle_write(build->libraries, build->library_count, binaries, build->job_count,
                                 &bundle));
  galvan_status_t status =
      cli_outputs_write(build->options->output, NULL, 0, bundle.data, bundle.size);
  galvan_blob_free(&bundle);
  return status;
}

// Metal compiles from source in any case, so only the other targets' binaries can be of no use.
static void warn_of_unset_constants(const build_t* build) {
  cli_words_t shown = {0};
  for (const cli_job_t* job = build->jobs; job < build->jobs + build->job_count; ++job) {
    cli_words_t unset = cli_constants_unset(job);
    if (unset.count == 0 || strcmp(job->target, "metal") == 0) continue;
    const char* warning =
        cli_format("galvan: warning: kernel '%s' has no value for the function constant%s '%s'",
                   job->kernel, unset.count > 1 ? "s" : "", cli_words_join(&unset, "', '"));
    if (contains(shown.items, shown.count, warning)) continue;
    cli_words_add(&shown, warning);
    cli_note(warning);
  }
  if (shown.count == 0) return;
  fprintf(stderr,
          "galvan: warning: %s needs a compiler to run %s; give --constant NAME=VALUE once for "
          "each value that it must hold\n",
          build->options->output, shown.count > 1 ? "these kernels" : "that kernel");
}

static void write_constants(cli_json_t* json, const cli_job_t* job) {
  cli_json_open(json, "constants", '[');
  for (size_t i = 0; i < job->settings.constant_count; ++i) {
    cli_json_open(json, NULL, '{');
    cli_json_string(json, "name", job->settings.constants[i].name);
    cli_json_string(json, "value", job->settings.constants[i].value);
    cli_json_close(json, '}');
  }
  cli_json_close(json, ']');
  cli_words_t unset = cli_constants_unset(job);
  cli_json_open(json, "unset_constants", '[');
  for (size_t i = 0; i < unset.count; ++i) cli_json_string(json, NULL, unset.items[i]);
  cli_json_close(json, ']');
}

static void write_results(const build_t* build, size_t failed) {
  cli_json_t json = {0};
  cli_json_open(&json, NULL, '{');
  cli_json_integer(&json, "compiled", build->job_count - failed);
  cli_json_integer(&json, "failed", failed);
  cli_json_open(&json, "kernels", '[');
  for (size_t i = 0; i < build->job_count; ++i) {
    const cli_job_t* job = &build->jobs[i];
    cli_json_open(&json, NULL, '{');
    cli_json_string(&json, "file", job->file);
    cli_json_string(&json, "name", job->kernel);
    cli_json_string(&json, "target", job->target);
    cli_json_string(&json, "arch", job->settings.arch);
    write_constants(&json, job);
    cli_json_bool(&json, "ok", !job->error);
    cli_json_string(&json, "error", job->error ? galvan_status_message(job->error) : NULL);
    cli_json_real(&json, "seconds", job->seconds);
    cli_json_close(&json, '}');
  }
  cli_json_close(&json, ']');
  cli_json_close(&json, '}');
}

static galvan_status_t compile(build_t* build) {
  const cli_options_t* options = build->options;
  GALVAN_TRY(plan(build));
  if (wants_target(options, "metal")) {
    cli_note("galvan: note: for metal, kernels are only parsed; Metal compiles them when they run");
  }
  cli_jobs_run(build->jobs, build->job_count, options->jobs);
  GALVAN_TRY(cli_checks_warn(build->jobs, build->job_count, options->sarif));
  build->job_count = cli_checks_settle(build->jobs, build->job_count);
  if (build->job_count == 0) cli_note("galvan: note: there is no kernel to compile");
  size_t failed = 0;
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there are jobs wherever there is a count.
  for (size_t i = 0; i < build->job_count; ++i) failed += build->jobs[i].error != NULL;
  galvan_status_t status = failed ? cli_already_reported() : NULL;
  if (options->output && failed) fprintf(stderr, "%s was not written\n", options->output);
  if (options->output && !failed) status = write_bundle(build);
  if (options->output && !status) warn_of_unset_constants(build);
  if (options->json) write_results(build, failed);
  fflush(stdout);
  fprintf(stderr, "%zu compiled, %zu failed\n", build->job_count - failed, failed);
  return status;
}

galvan_status_t cli_compile(const cli_options_t* options) {
  build_t build = {
      .options = options,
      .libraries = (galvan_library_t**)cli_allocate(options->operands.count, sizeof(void*)),
      .is_glob_used = cli_allocate(options->kernels.count, sizeof(bool)),
  };
  galvan_status_t status = compile(&build);
  for (size_t i = 0; i < build.job_count; ++i) {
    galvan_binary_release(build.jobs[i].binary);
    galvan_status_free(build.jobs[i].error);
  }
  for (size_t i = 0; i < build.library_count; ++i) galvan_library_release(build.libraries[i]);
  for (size_t i = 0; i < CLI_TARGET_COUNT; ++i) galvan_driver_release(build.drivers[i]);
  return status;
}

// galvan-frontend [OPTION]... FILE [KERNEL]: prints a kernel's reflection and kernel IR, or with no
// KERNEL checks the whole file.
//
//   -I FOLDER   -D NAME[=VALUE]   -c INDEX=INTEGER (a function constant)   -s (safe math)
//   -g (for a debugger)   -l (for the sanitizer)
#include <inttypes.h>
#include <llvm-c/Analysis.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "frontend/frontend.h"
#include "msl/preprocess/preprocess.h"

enum { MAX_REPEATS = 256 };

typedef struct job_t {
  const char* folders[MAX_REPEATS];
  const char* defines[MAX_REPEATS];
  galvan_constant_info_t constant_infos[MAX_REPEATS];
  galvan_backend_constant_t constants[MAX_REPEATS];
  size_t constant_count;
  galvan_library_options_t library_options;
  gv_ir_options_t options;
  gv_preprocess_input_t input;
} job_t;

static void add_constant(job_t* job, const char* text) {
  char* rest = NULL;
  galvan_constant_info_t* info = &job->constant_infos[job->constant_count];
  info->index = (uint32_t)strtoul(text, &rest, 10);
  uint64_t value = *rest ? strtoull(rest + 1, NULL, 0) : 0;
  job->constants[job->constant_count].info = info;
  memcpy(job->constants[job->constant_count++].value, &value, sizeof value);
}

static bool read_options(int argc, char** argv, job_t* job) {
  galvan_library_options_t* library = &job->library_options;
  *library =
      (galvan_library_options_t){.include_directories = job->folders, .defines = job->defines};
  if (argc > MAX_REPEATS) return false;
  for (int option; (option = getopt(argc, argv, "I:D:c:sgl")) != -1;) {
    switch (option) {
      case 'I': job->folders[library->include_directory_count++] = optarg; break;
      case 'D': job->defines[library->define_count++] = optarg; break;
      case 'c': add_constant(job, optarg); break;
      case 's': job->options.math = library->math = GALVAN_MATH_SAFE; break;
      case 'g': job->options.debug = true; break;
      case 'l': job->options.is_checked = true; break;
      default: return false;
    }
  }
  library->path = argv[optind];
  return optind < argc;
}

static void record_inclusions(gv_msl_context_t* context, void* argument) {
  gv_preprocess_input_t* input = argument;
  gv_preprocessed_t source = gv_msl_preprocess(context, input);
  input->recorded = source.inclusions;
  input->recorded_count = source.inclusion_count;
}

static void print_type(const galvan_type_t* type, int depth) {
  printf("%s, %" PRIu64 " bytes\n", type->name, type->size);
  for (uint32_t i = 0; type->kind == GALVAN_TYPE_STRUCT && i < type->count; i++) {
    const galvan_member_t* member = type->members[i];
    printf("; %*s%s at %" PRIu64 ", id %u: ", 2 * depth, "", member->name, member->offset,
           member->id);
    print_type(member->type, depth + 1);
  }
}

static void print_info(const galvan_kernel_info_t* info) {
  printf("; kernel %s at %s:%u, %u threads, %u bytes of threadgroup memory, features %#" PRIx64
         "\n",
         info->name, info->file, info->line, info->max_threads_per_threadgroup,
         info->static_threadgroup_memory, info->features);
  for (uint32_t i = 0; i < info->constant_count; i++) {
    const galvan_constant_info_t* constant = info->constants[i];
    printf("; constant %u %s%s\n", constant->index, constant->name,
           constant->is_optional ? ", optional" : "");
  }
  for (uint32_t i = 0; i < info->parameter_count; i++) {
    const galvan_parameter_t* parameter = info->parameters[i];
    printf("; parameter %u %s%s '%s': ", parameter->index, parameter->name,
           parameter->is_absent ? ", absent," : "", parameter->declared_type);
    print_type(parameter->type, 1);
  }
}

static galvan_status_t run(job_t* job, const char* name) {
  static gv_msl_context_t context;
  galvan_blob_t text;
  GALVAN_TRY(gv_file_read(job->library_options.path, GV_MSL_MAX_SOURCE_BYTES, &text));
  job->input = (gv_preprocess_input_t){text.data, text.size, &job->library_options};
  GALVAN_TRY(gv_msl_run(&context, record_inclusions, &job->input));
  gv_frontend_t* frontend = gv_frontend_parse(&job->input, &job->options);
  if (!name) return gv_frontend_check(frontend);
  gv_ir_kernel_t kernel;
  GALVAN_TRY(gv_frontend_emit(frontend, name, job->constants, job->constant_count, &kernel));
  print_info(&kernel.info);
  fputs(LLVMPrintModuleToString(kernel.module), stdout);
  char* fault = NULL;
  if (!LLVMVerifyModule(kernel.module, LLVMReturnStatusAction, &fault)) return NULL;
  return galvan_status_create(GALVAN_INTERNAL, "the module is not valid: %s", fault);
}

int main(int argc, char** argv) {
  static job_t job;
  galvan_status_t status =
      read_options(argc, argv, &job)
          ? run(&job, argv[optind + 1])
          : galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                 "usage: galvan-frontend [OPTION]... FILE [KERNEL]");
  if (status) fprintf(stderr, "%s\n", galvan_status_message(status));
  return status != NULL;
}

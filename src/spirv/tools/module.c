// libgalvan-spirv: all of Galvan's calls to SPIRV-Tools and SPIRV-Cross.
#include <spirv-tools/libspirv.h>
#include <spirv_cross_c.h>

#include "spirv/tools.h"

static bool validate(const gv_spirv_job_t* job) {
  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
  spv_validator_options options = spvValidatorOptionsCreate();
  spvValidatorOptionsSetScalarBlockLayout(options, true);
  spvValidatorOptionsSetAllowLocalSizeId(options, true);
  spv_const_binary_t binary = {job->words, job->word_count};
  spv_diagnostic diagnostic = NULL;
  bool is_valid = spvValidateWithOptions(context, options, &binary, &diagnostic) == SPV_SUCCESS;
  if (!is_valid) job->write(job->user_data, diagnostic ? diagnostic->error : "no reason given");
  spvDiagnosticDestroy(diagnostic);
  spvValidatorOptionsDestroy(options);
  spvContextDestroy(context);
  return is_valid;
}

static bool set_options(spvc_compiler compiler, const gv_spirv_job_t* job) {
  spvc_compiler_options options;
  return !spvc_compiler_create_compiler_options(compiler, &options) &&
         !spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION,
                                         SPVC_MAKE_MSL_VERSION(3, 0, 0)) &&
         !spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX,
                                         job->lengths_index) &&
         !spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE,
                                         true) &&
         !spvc_compiler_install_compiler_options(compiler, options);
}

static bool place(spvc_compiler compiler, const gv_spirv_placement_t* placement) {
  spvc_msl_resource_binding binding;
  spvc_msl_resource_binding_init(&binding);
  binding.stage = SpvExecutionModelGLCompute;
  binding.desc_set =
      placement->is_push_constants ? SPVC_MSL_PUSH_CONSTANT_DESC_SET : placement->set;
  binding.binding =
      placement->is_push_constants ? SPVC_MSL_PUSH_CONSTANT_BINDING : placement->binding;
  binding.msl_buffer = placement->indices[GV_SPIRV_BUFFERS];
  binding.msl_texture = placement->indices[GV_SPIRV_TEXTURES];
  binding.msl_sampler = placement->indices[GV_SPIRV_SAMPLERS];
  spvc_compiler_set_name(compiler, placement->id, placement->name);
  return !spvc_compiler_msl_add_resource_binding(compiler, &binding);
}

static bool compile(spvc_context context, const gv_spirv_job_t* job, const char** out_text) {
  spvc_parsed_ir parsed;
  spvc_compiler compiler;
  if (spvc_context_parse_spirv(context, job->words, job->word_count, &parsed) ||
      spvc_context_create_compiler(context, SPVC_BACKEND_MSL, parsed,
                                   SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
      spvc_compiler_set_entry_point(compiler, job->entry, SpvExecutionModelGLCompute) ||
      spvc_compiler_rename_entry_point(compiler, job->entry, job->function_name,
                                       SpvExecutionModelGLCompute) ||
      !set_options(compiler, job)) {
    return false;
  }
  for (size_t i = 0; i < job->placement_count; ++i) {
    if (!place(compiler, &job->placements[i])) return false;
  }
  return !spvc_compiler_compile(compiler, out_text);
}

static bool translate(const gv_spirv_job_t* job) {
  spvc_context context;
  if (spvc_context_create(&context)) return false;
  const char* text;
  bool is_done = compile(context, job, &text);
  job->write(job->user_data, is_done ? text : spvc_context_get_last_error_string(context));
  spvc_context_destroy(context);
  return is_done;
}

__attribute__((visibility("default")))
const gv_spirv_tools_t GV_SPIRV_TOOLS_SYMBOL = {validate, translate};

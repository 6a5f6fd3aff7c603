#include "galvan/target_env.h"

#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/text.h"

// Apple's tables leave out the oldest family's threadgroup memory; the next one has this.
enum { LEAST_SHARED_MEMORY = 16352 };

// Each capability that Galvan runs, with the features that its MSL needs.
static const struct {
  const char* name;
  galvan_features_t features;
} capabilities[] = {
    {"Shader"},
    {"Int8"},
    {"Int16"},
    {"Int64", GALVAN_FEATURE_INT64},
    {"Float16"},
    {"UniformAndStorageBuffer8BitAccess"},
    {"StorageBuffer8BitAccess"},
    {"StoragePushConstant8"},
    {"StorageUniform16"},
    {"StorageBuffer16BitAccess"},
    {"StoragePushConstant16"},
    {"GroupNonUniform", GALVAN_FEATURE_SIMD_PERMUTE},
    {"GroupNonUniformVote", GALVAN_FEATURE_SIMD_PERMUTE},
    {"GroupNonUniformArithmetic", GALVAN_FEATURE_SIMD_PERMUTE | GALVAN_FEATURE_SIMD_REDUCE},
    {"GroupNonUniformBallot", GALVAN_FEATURE_SIMD_PERMUTE},
    {"GroupNonUniformShuffle", GALVAN_FEATURE_SIMD_PERMUTE},
    {"GroupNonUniformShuffleRelative", GALVAN_FEATURE_SIMD_PERMUTE},
    {"GroupNonUniformQuad", GALVAN_FEATURE_SIMD_PERMUTE | GALVAN_FEATURE_QUAD_PERMUTE},
    {"VariablePointers"},
    {"VariablePointersStorageBuffer"},
    {"ImageQuery"},
    {"ImageGatherExtended"},
    {"Sampled1D"},
    {"Image1D"},
    {"SampledBuffer"},
    {"ImageBuffer"},
    {"SampledCubeArray"},
    {"ImageCubeArray"},
    {"StorageImageExtendedFormats"},
    {"StorageImageReadWithoutFormat"},
    {"StorageImageWriteWithoutFormat"},
};

static galvan_target_env_t from_limits(const galvan_limits_t* limits, uint32_t simd_width) {
  uint32_t threads = limits->max_threads_per_threadgroup;
  galvan_target_env_t env = {
      .struct_size = sizeof env,
      .version_major = 1,
      .version_minor = 3,
      .extensions = {"SPV_KHR_16bit_storage", "SPV_KHR_8bit_storage",
                     "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_variable_pointers"},
      .client_api = "Unknown",
      .vendor = "Unknown",
      .device_type = "Unknown",
      .max_shared_memory =
          limits->max_threadgroup_memory ? limits->max_threadgroup_memory : LEAST_SHARED_MEMORY,
      .max_invocations = threads,
      .max_workgroup_size = {threads, threads, threads},
      // On Intel's and AMD's GPUs in Macs the compiler chooses a width for each kernel.
      .subgroup_size = simd_width ? simd_width : 32,
      .min_subgroup_size = simd_width ? simd_width : 8,
      .max_subgroup_size = simd_width ? simd_width : 64,
  };
  for (size_t i = 0, count = 0; i < GV_COUNT(capabilities); ++i) {
    if (!(capabilities[i].features & ~limits->features))
      env.capabilities[count++] = capabilities[i].name;
  }
  return env;
}

static const char* vendor_in(const char* name) {
  static const char* const vendors[] = {"Apple", "NVIDIA", "AMD", "Intel"};
  for (size_t i = 0; i < GV_COUNT(vendors); ++i) {
    if (strstr(name, vendors[i])) return vendors[i];
  }
  return "Unknown";
}

// A driver can be registered under any name, so the device's family tells what it is.
static void identify(const galvan_device_info_t* info, galvan_target_env_t* env) {
  const char* family = info->family ? info->family : "";
  bool is_cuda = strncmp(family, "sm_", 3) == 0, is_metal = false;
  for (size_t i = 0; galvan_family_at(i); ++i)
    is_metal |= !strcmp(galvan_family_at(i)->name, family);
  env->vendor = is_cuda ? "NVIDIA" : vendor_in(info->name ? info->name : "");
  if (is_metal) env->client_api = "Metal";
  env->device_type = info->unified_memory ? "IntegratedGPU" : "DiscreteGPU";
  if (!is_metal && !is_cuda) env->device_type = info->unified_memory ? "CPU" : "Unknown";
}

galvan_status_t galvan_target_env_of_device(const galvan_device_info_t* info,
                                            galvan_target_env_t* env) {
  GV_REQUIRE(info);
  GV_REQUIRE(info->limits);
  GV_REQUIRE(env);
  galvan_target_env_t result = from_limits(info->limits, info->limits->simd_width);
  identify(info, &result);
  GV_OPTIONS_WRITE(env, &result);
  return NULL;
}

galvan_status_t galvan_target_env_of_family(const char* name, galvan_target_env_t* env) {
  GV_REQUIRE(env);
  const galvan_family_t* family;
  GALVAN_TRY(galvan_family_find(name, &family));
  if (!family->limits->max_threads_per_threadgroup) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "Apple publishes no limits for '%s', so it cannot be a profile",
                                name);
  }
  bool is_apples = strcmp(name, "mac2") != 0;
  galvan_target_env_t result = from_limits(family->limits, is_apples ? 32 : 0);
  result.client_api = "Metal";
  if (is_apples) {
    result.vendor = "Apple";
    result.device_type = "IntegratedGPU";
  }
  GV_OPTIONS_WRITE(env, &result);
  return NULL;
}

// Writing -----------------------------------------------------------------------------------------

static void write_list(gv_text_t* text, const char* const* names, size_t capacity,
                       void (*write)(gv_text_t*, const char*)) {
  gv_text_char(text, '[');
  for (size_t i = 0; i < capacity && names[i]; ++i) {
    if (i) gv_text_string(text, ", ");
    write(text, names[i]);
  }
  gv_text_char(text, ']');
}

static void write_mlir(gv_text_t* text, const galvan_target_env_t* env) {
  gv_text_format(text, "#spirv.target_env<#spirv.vce<v%u.%u, ", env->version_major,
                 env->version_minor);
  write_list(text, env->capabilities, GV_COUNT(env->capabilities), gv_text_string);
  gv_text_string(text, ", ");
  write_list(text, env->extensions, GV_COUNT(env->extensions), gv_text_string);
  gv_text_string(text, ">, ");
  if (strcmp(env->client_api, "Unknown") != 0) gv_text_format(text, "api=%s, ", env->client_api);
  galvan_size_t size = env->max_workgroup_size;
  gv_text_format(
      text,
      "%s:%s, #spirv.resource_limits<max_compute_shared_memory_size = %u, "
      "max_compute_workgroup_invocations = %u, max_compute_workgroup_size = [%u, %u, %u], "
      "subgroup_size = %u, min_subgroup_size = %u, max_subgroup_size = %u, "
      "cooperative_matrix_properties_khr = []>>\n",
      env->vendor, env->device_type, env->max_shared_memory, env->max_invocations, size.x, size.y,
      size.z, env->subgroup_size, env->min_subgroup_size, env->max_subgroup_size);
}

static void write_json(gv_text_t* text, const galvan_target_env_t* env) {
  gv_text_format(text, "{\n  \"version\": \"%u.%u\",\n  \"capabilities\": ", env->version_major,
                 env->version_minor);
  write_list(text, env->capabilities, GV_COUNT(env->capabilities), gv_text_json_string);
  gv_text_string(text, ",\n  \"extensions\": ");
  write_list(text, env->extensions, GV_COUNT(env->extensions), gv_text_json_string);
  const char* const names[][2] = {
      {"client_api", env->client_api}, {"vendor", env->vendor}, {"device_type", env->device_type}};
  for (size_t i = 0; i < GV_COUNT(names); ++i) {
    gv_text_format(text, ",\n  \"%s\": ", names[i][0]);
    gv_text_json_string(text, names[i][1]);
  }
  galvan_size_t size = env->max_workgroup_size;
  gv_text_format(text,
                 ",\n  \"max_shared_memory\": %u,\n  \"max_invocations\": %u,\n"
                 "  \"max_workgroup_size\": [%u, %u, %u],\n  \"subgroup_size\": %u,\n"
                 "  \"min_subgroup_size\": %u,\n  \"max_subgroup_size\": %u,\n"
                 "  \"cooperative_matrices\": []\n}\n",
                 env->max_shared_memory, env->max_invocations, size.x, size.y, size.z,
                 env->subgroup_size, env->min_subgroup_size, env->max_subgroup_size);
}

galvan_status_t galvan_target_env_describe(const galvan_target_env_t* env,
                                           galvan_target_env_format_t format,
                                           galvan_blob_t* out_text) {
  GV_REQUIRE(out_text);
  *out_text = (galvan_blob_t){0};
  galvan_target_env_t given;
  GALVAN_TRY(GV_OPTIONS_READ(env, &given));
  GV_REQUIRE(given.client_api);
  GV_REQUIRE(given.vendor);
  GV_REQUIRE(given.device_type);
  if ((unsigned)format > GALVAN_TARGET_ENV_JSON) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%d is not a format", (int)format);
  }
  gv_text_t text = {0};
  (format == GALVAN_TARGET_ENV_JSON ? write_json : write_mlir)(&text, &given);
  return gv_text_finish(&text, out_text);
}

// galvan reflect
#include <inttypes.h>
#include <stdio.h>

#include "commands/commands.h"
#include "launch/source.h"
#include "support/json.h"
#include "support/memory.h"

static const char* const kind_names[] = {
    [GALVAN_TYPE_OPAQUE] = "opaque",   [GALVAN_TYPE_SCALAR] = "scalar",
    [GALVAN_TYPE_VECTOR] = "vector",   [GALVAN_TYPE_MATRIX] = "matrix",
    [GALVAN_TYPE_ARRAY] = "array",     [GALVAN_TYPE_STRUCT] = "struct",
    [GALVAN_TYPE_POINTER] = "pointer", [GALVAN_TYPE_TEXTURE] = "texture",
    [GALVAN_TYPE_SAMPLER] = "sampler",
};

static const char* const space_names[] = {
    [GALVAN_SPACE_DEVICE] = "device",           [GALVAN_SPACE_CONSTANT] = "constant",
    [GALVAN_SPACE_THREADGROUP] = "threadgroup", [GALVAN_SPACE_TEXTURE] = "texture",
    [GALVAN_SPACE_SAMPLER] = "sampler",
};

static const char* constant_type(const galvan_constant_info_t* constant) {
  const char* name = galvan_scalar_name(constant->scalar);
  if (!name) return NULL;
  return constant->count > 1 ? cli_format("%s%" PRIu32, name, constant->count) : name;
}

// JSON --------------------------------------------------------------------------------------------

static void write_type(cli_json_t* json, const char* key, const galvan_type_t* type) {
  cli_json_open(json, key, '{');
  cli_json_string(json, "name", type->name);
  cli_json_string(json, "kind", kind_names[type->kind]);
  cli_json_integer(json, "size", type->size);
  cli_json_integer(json, "alignment", type->alignment);
  if (type->scalar) cli_json_string(json, "scalar", galvan_scalar_name(type->scalar));
  if (type->element) cli_json_integer(json, "count", type->count);
  if (type->element && type->kind != GALVAN_TYPE_VECTOR) write_type(json, "element", type->element);
  if (type->kind == GALVAN_TYPE_TEXTURE) {
    cli_json_string(json, "texture_type", galvan_texture_type_name(type->texture_type));
    cli_json_bool(json, "depth", type->is_depth);
    cli_json_bool(json, "read", type->is_read);
    cli_json_bool(json, "written", type->is_written);
  }
  if (type->kind == GALVAN_TYPE_STRUCT) {
    cli_json_open(json, "members", '[');
    for (uint32_t i = 0; i < type->count; ++i) {
      cli_json_open(json, NULL, '{');
      cli_json_string(json, "name", type->members[i]->name);
      cli_json_integer(json, "offset", type->members[i]->offset);
      write_type(json, "type", type->members[i]->type);
      cli_json_close(json, '}');
    }
    cli_json_close(json, ']');
  }
  cli_json_close(json, '}');
}

static void write_parameter(cli_json_t* json, const galvan_parameter_t* parameter) {
  cli_json_open(json, NULL, '{');
  cli_json_string(json, "name", parameter->name);
  cli_json_integer(json, "index", parameter->index);
  cli_json_string(json, "space", space_names[parameter->space]);
  cli_json_string(json, "declared_type", parameter->declared_type);
  cli_json_bool(json, "reference", parameter->is_reference);
  cli_json_bool(json, "const", parameter->is_const);
  cli_json_bool(json, "conditional", parameter->is_conditional);
  if (parameter->type) write_type(json, "type", parameter->type);
  cli_json_close(json, '}');
}

static void write_constant(cli_json_t* json, const galvan_constant_info_t* constant) {
  cli_json_open(json, NULL, '{');
  cli_json_string(json, "name", constant->name);
  cli_json_integer(json, "index", constant->index);
  cli_json_string(json, "type", constant_type(constant));
  cli_json_bool(json, "optional", constant->is_optional);
  cli_json_close(json, '}');
}

static void write_kernel(cli_json_t* json, const galvan_kernel_info_t* info) {
  cli_json_open(json, NULL, '{');
  cli_json_string(json, "name", info->name);
  cli_json_string(json, "stage", info->stage ? info->stage : "kernel");
  cli_json_string(json, "file", info->file);
  cli_json_integer(json, "line", info->line);
  cli_json_open(json, "parameters", '[');
  for (uint32_t i = 0; i < info->parameter_count; ++i) write_parameter(json, info->parameters[i]);
  cli_json_close(json, ']');
  if (info->max_threads_per_threadgroup) {
    cli_json_integer(json, "max_threads_per_threadgroup", info->max_threads_per_threadgroup);
    cli_json_integer(json, "static_threadgroup_memory", info->static_threadgroup_memory);
    cli_json_integer(json, "simd_width", info->simd_width);
    cli_json_features(json, "features", info->features);
  }
  if (info->required_group_size.x) {
    cli_json_size(json, "required_group_size", info->required_group_size);
  }
  cli_json_close(json, '}');
}

// Text --------------------------------------------------------------------------------------------

static void print_members(const galvan_type_t* type, uint64_t offset, int indent) {
  while (type->kind == GALVAN_TYPE_ARRAY) type = type->element;
  for (uint32_t i = 0; type->kind == GALVAN_TYPE_STRUCT && i < type->count; ++i) {
    const galvan_member_t* member = type->members[i];
    printf("%*s+%-5" PRIu64 " %s %s\n", indent, "", offset + member->offset, member->type->name,
           member->name);
    print_members(member->type, offset + member->offset, indent + 2);
  }
}

static void print_parameter(const galvan_parameter_t* parameter) {
  const char* table = galvan_space_attribute(parameter->space);
  printf("  %-15s %s %s%s", cli_format("%s(%" PRIu32 ")", table, parameter->index),
         parameter->declared_type, parameter->name,
         parameter->is_conditional ? " (conditional)" : "");
  const galvan_type_t* type = parameter->type;
  if (type && type->size && parameter->space < GALVAN_SPACE_TEXTURE) {
    printf("  (%s: size %" PRIu64 ", alignment %" PRIu32 ")", type->name, type->size,
           type->alignment);
  }
  putchar('\n');
  if (type) print_members(type, 0, 20);
}

static void print_limits(const galvan_kernel_info_t* info) {
  printf("  at most %" PRIu32 " threads in a threadgroup\n", info->max_threads_per_threadgroup);
  galvan_size_t size = info->required_group_size;
  if (size.x) {
    printf("  requires threadgroups of %" PRIu32 ",%" PRIu32 ",%" PRIu32 "\n", size.x, size.y,
           size.z);
  }
  printf("  %" PRIu32 " bytes of threadgroup variables\n", info->static_threadgroup_memory);
  for (galvan_features_t bit = 1; bit; bit <<= 1) {
    if (info->features & bit) printf("  needs %s\n", galvan_feature_name(bit));
  }
}

static void print_kernel(const galvan_kernel_info_t* info) {
  printf("kernel %s", info->name);
  if (info->stage) printf("  [%s]", info->stage);
  if (info->file) printf("  (%s:%" PRIu32 ")", info->file, info->line);
  putchar('\n');
  for (uint32_t i = 0; i < info->parameter_count; ++i) print_parameter(info->parameters[i]);
  if (info->max_threads_per_threadgroup) print_limits(info);
}

static void print_constant(const galvan_constant_info_t* constant) {
  const char* type = constant_type(constant);
  printf("function_constant(%" PRIu32 ") %s %s%s\n", constant->index, type ? type : "?",
         constant->name, constant->is_optional ? " (optional)" : "");
}

// The command -------------------------------------------------------------------------------------

// What is shown: one compiled kernel and the constants that it reaches, or else the whole library.
typedef struct subject_t {
  galvan_library_t* library;
  const galvan_kernel_info_t* only;
} subject_t;

static const galvan_kernel_info_t* kernel_at(subject_t subject, size_t index) {
  if (!subject.only) return galvan_library_entry_at(subject.library, index);
  return index == 0 ? subject.only : NULL;
}

static const galvan_constant_info_t* constant_at(subject_t subject, size_t index) {
  if (!subject.only) return galvan_library_constant_at(subject.library, index);
  return index < subject.only->constant_count ? subject.only->constants[index] : NULL;
}

static void show(const cli_options_t* options, subject_t subject) {
  if (!options->json) {
    for (size_t i = 0; kernel_at(subject, i); ++i) print_kernel(kernel_at(subject, i));
    for (size_t i = 0; constant_at(subject, i); ++i) print_constant(constant_at(subject, i));
    return;
  }
  cli_json_t json = {0};
  cli_json_open(&json, NULL, '{');
  cli_json_open(&json, "kernels", '[');
  for (size_t i = 0; kernel_at(subject, i); ++i) write_kernel(&json, kernel_at(subject, i));
  cli_json_close(&json, ']');
  cli_json_open(&json, "constants", '[');
  for (size_t i = 0; constant_at(subject, i); ++i) write_constant(&json, constant_at(subject, i));
  cli_json_close(&json, ']');
  cli_json_close(&json, '}');
}

// Layouts are the same on every target.
static galvan_status_t show_kernel(const cli_options_t* options, galvan_library_t* library) {
  galvan_compile_options_t settings = {.struct_size = sizeof(settings),
                                       .constants = options->constants.items,
                                       .constant_count = options->constants.count,
                                       .placeholders = true};
  GALVAN_TRY(cli_create_driver("cpu", &settings.driver));
  galvan_binary_t* binary;
  galvan_status_t status =
      galvan_library_compile(library, options->operands.items[1], &settings, &binary);
  if (!status) show(options, (subject_t){library, galvan_binary_info(binary)});
  galvan_binary_release(binary);
  galvan_driver_release(settings.driver);
  return status;
}

galvan_status_t cli_reflect(const cli_options_t* options) {
  galvan_library_t* library;
  GALVAN_TRY(cli_load_library(options, options->operands.items[0], NULL, &library));
  galvan_status_t status = NULL;
  if (options->operands.count == 2) {
    status = show_kernel(options, library);
  } else {
    show(options, (subject_t){library, NULL});
  }
  galvan_library_release(library);
  return status;
}

#include "launch/textures.h"

#include <string.h>

#include "support/memory.h"
#include "support/messages.h"
#include "values/texels.h"

static galvan_status_t read_spelling(const char* text, galvan_sampler_options_t* options) {
  for (const char* at = strcmp(text, "default") == 0 ? "" : text; *(at += strspn(at, ", "));) {
    const char* name = cli_copy_text(at, strcspn(at, ":(, "));
    at += strlen(name);
    bool is_call = *at == '(' && strchr(at, ')');
    if (!is_call && strncmp(at, "::", 2) != 0) {
      return cli_invalid(
          "'%.80s' is not a sampler; give 'default', or options such as "
          "filter::linear,address::repeat",
          text);
    }
    at += is_call ? 1 : 2;
    const char* value = cli_copy_text(at, strcspn(at, is_call ? ")" : ", "));
    at += strlen(value) + is_call;
    GALVAN_TRY(galvan_sampler_options_set(options, name, value));
  }
  return NULL;
}

galvan_status_t cli_create_sampler(galvan_device_t* device, const char* text,
                                   galvan_sampler_t** out_sampler) {
  galvan_sampler_options_t options = {.struct_size = sizeof(options)};
  GALVAN_TRY(*text == '{' ? cli_sampler_read_json(text, &options) : read_spelling(text, &options));
  return galvan_sampler_create(device, &options, out_sampler);
}

static galvan_status_t generate_mipmaps(galvan_device_t* device, galvan_texture_t* texture) {
  galvan_command_buffer_t* commands;
  GALVAN_TRY(galvan_command_buffer_create(device, &commands));
  galvan_status_t status = galvan_command_buffer_generate_mipmaps(commands, texture);
  if (!status) {
    status = galvan_queue_submit(galvan_device_queue(device),
                                 GALVAN_OPTIONS(galvan_submission_t, .commands = commands));
  }
  galvan_command_buffer_release(commands);
  return status ? status : galvan_queue_finish(galvan_device_queue(device), GALVAN_FOREVER);
}

galvan_status_t cli_create_texture(galvan_device_t* device, const cli_value_t* value,
                                   galvan_texture_t** out_texture) {
  galvan_texture_options_t options = {
      .struct_size = sizeof(options),
      .type = value->parameter->type->texture_type,
      .format = value->format->format,
      .size = {(uint32_t)value->extent[0], (uint32_t)value->extent[1], (uint32_t)value->extent[2]},
      .level_count = value->is_mipmapped ? GALVAN_ALL_LEVELS : 1,
      .contents = value->is_unwritten ? NULL : value->bytes};
  if (options.type == GALVAN_TEXTURE_1D_ARRAY)
    options.size = (galvan_size_t){options.size.x, 1, options.size.y};
  GALVAN_TRY(galvan_texture_create(device, &options, out_texture));
  return value->is_mipmapped && !value->is_unwritten ? generate_mipmaps(device, *out_texture)
                                                     : NULL;
}

galvan_status_t cli_grid_of_textures(const cli_launch_t* launch, galvan_grid_t* out_grid) {
  for (uint32_t i = 0; i < launch->info->parameter_count; ++i) {
    const cli_binding_t* binding =
        launch->bindings[i].same ? launch->bindings[i].same : &launch->bindings[i];
    if (!binding->texture || !launch->info->parameters[i]->type->is_written) continue;
    const uint64_t* extent = binding->value.extent;
    *out_grid = galvan_threads((uint32_t)extent[0], extent[1] ? (uint32_t)extent[1] : 1,
                               extent[2] ? (uint32_t)extent[2] : 1);
    return NULL;
  }
  return cli_invalid(
      "give either --threads or --groups: kernel '%s' writes no texture to take the grid from",
      launch->info->name);
}

// Turns the command line's values into a dispatch's arguments.
#include <inttypes.h>
#include <string.h>

#include "launch/launch.h"
#include "launch/textures.h"
#include "options/outputs.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"
#include "values/scalar.h"
#include "values/texels.h"

static bool is_threadgroup(const galvan_parameter_t* parameter) {
  return parameter->space == GALVAN_SPACE_THREADGROUP;
}

static galvan_status_t no_parameter(const galvan_kernel_info_t* info, const char* name) {
  const char* names = "";
  for (uint32_t i = 0; i < info->parameter_count; ++i) {
    const galvan_parameter_t* parameter = info->parameters[i];
    names = cli_format("%s%s%s (%s %" PRIu32 ")", names, i ? ", " : "", parameter->name,
                       galvan_space_attribute(parameter->space), parameter->index);
  }
  return galvan_status_create(GALVAN_NOT_FOUND, "kernel '%s' has no parameter '%s'; it has %s",
                              info->name, name, *names ? names : "none");
}

static bool is_texture(const cli_binding_t* binding) {
  return binding->value.parameter->space == GALVAN_SPACE_TEXTURE;
}

static const char* noun_of(const cli_binding_t* binding) {
  return galvan_space_attribute(binding->value.parameter->space);
}

// What stands for a parameter's name: "2" for a buffer, and "texture2" for a texture.
static const char* index_name(const galvan_parameter_t* parameter) {
  const char* prefix =
      parameter->space < GALVAN_SPACE_TEXTURE ? "" : galvan_space_attribute(parameter->space);
  return cli_format("%s%" PRIu32, prefix, parameter->index);
}

// Conditional parameters can share an index, so one that exists is preferred.
static galvan_status_t find(const cli_launch_t* launch, const char* name, bool wants_threadgroup,
                            cli_binding_t** out_binding) {
  const galvan_kernel_info_t* info = launch->info;
  uint64_t index;
  bool is_index = cli_parse_count(name, strlen(name), &index);
  const galvan_parameter_t* found = NULL;
  *out_binding = launch->bindings;
  for (uint32_t i = 0; i < info->parameter_count && (!found || found->is_absent); ++i) {
    const galvan_parameter_t* parameter = info->parameters[i];
    if (is_index ? parameter->index == index && is_threadgroup(parameter) == wants_threadgroup &&
                       parameter->space < GALVAN_SPACE_TEXTURE
                 : strcmp(parameter->name, name) == 0) {
      found = parameter;
      *out_binding = &launch->bindings[i];
    }
  }
  for (uint32_t i = 0; i < info->parameter_count && !found && !is_index; ++i) {
    if (info->parameters[i]->is_absent || strcmp(index_name(info->parameters[i]), name) != 0)
      continue;
    found = info->parameters[i];
    *out_binding = &launch->bindings[i];
  }
  if (!found) return no_parameter(info, name);
  if (is_threadgroup(found) == wants_threadgroup) return NULL;
  if (wants_threadgroup)
    return cli_invalid("'%s' is a %s; give it as %s=VALUE", name, noun_of(*out_binding), name);
  return cli_invalid("'%s' is threadgroup memory, which takes only --threadgroup-memory %s=BYTES",
                     name, name);
}

galvan_status_t cli_launch_find(const cli_launch_t* launch, const char* name,
                                cli_binding_t** out_binding) {
  GALVAN_TRY(find(launch, name, false, out_binding));
  if ((*out_binding)->same) *out_binding = (*out_binding)->same;
  return NULL;
}

// Where "like:OTHER" begins in a texture's VALUE, or NULL.
static const char* find_like(const char* text) {
  return cli_value_file(text) ? NULL : strstr(text, "like:");
}

// The size comes from the other texture, and so does the format if it suits and none is given.
static galvan_status_t read_like(cli_launch_t* launch, cli_value_t* value, const char* text) {
  const char* like = find_like(text);
  cli_binding_t* other;
  GALVAN_TRY(cli_launch_find(launch, like + strlen("like:"), &other));
  const cli_value_t* model = &other->value;
  if (!model->format || cli_texels_rank(model) != cli_texels_rank(value)) {
    return cli_invalid("'%s' must be a texture with as many dimensions, and have a size of its own",
                       model->parameter->name);
  }
  memcpy(value->extent, model->extent, sizeof(value->extent));
  if (model->format->kind == cli_texels_kind(value) && !model->format->is_depth)
    value->format = model->format;
  return cli_value_parse(value,
                         like == text ? "zeros:" : cli_copy_text(text, (size_t)(like - text)));
}

static galvan_status_t read_value(cli_launch_t* launch, cli_binding_t* binding, const char* text) {
  if (binding->value.parameter->space == GALVAN_SPACE_SAMPLER)
    return cli_create_sampler(launch->device, text, &binding->sampler);
  if (is_texture(binding) && find_like(text)) return read_like(launch, &binding->value, text);
  return cli_value_parse(&binding->value, text);
}

// Values that are like others are read last.
static galvan_status_t read_given(cli_launch_t* launch, const cli_pairs_t* pairs,
                                  bool wants_threadgroup) {
  for (size_t turn = 0; turn < 2 * pairs->count; ++turn) {
    size_t i = turn % pairs->count;
    if ((find_like(pairs->items[i].value) != NULL) != (turn >= pairs->count)) continue;
    cli_binding_t* binding;
    GALVAN_TRY(find(launch, pairs->items[i].name, wants_threadgroup, &binding));
    const galvan_parameter_t* parameter = binding->value.parameter;
    const char* text = pairs->items[i].value;
    if (parameter->is_absent) continue;
    if (binding->is_given) return cli_invalid("argument '%s' is given twice", parameter->name);
    binding->is_given = true;
    if (wants_threadgroup) {
      cli_parse_count(text, strlen(text), &binding->value.size);
    } else if (strcmp(text, "null") == 0 && parameter->space != GALVAN_SPACE_SAMPLER) {
      binding->is_null = true;
    } else if (text[0] == '&' && !strchr(text, '.')) {
      GALVAN_TRY(find(launch, text + 1, false, &binding->same));
    } else {
      GALVAN_TRY(galvan_status_annotate(read_value(launch, binding, text),
                                        "while reading the value of '%s'", parameter->name));
    }
  }
  return NULL;
}

static galvan_status_t check_none_missing(const cli_launch_t* launch) {
  static const char* const forms[] = {
      [GALVAN_SPACE_DEVICE] = "VALUE",
      [GALVAN_SPACE_CONSTANT] = "VALUE",
      [GALVAN_SPACE_THREADGROUP] = "BYTES",
      [GALVAN_SPACE_TEXTURE] = "like:OTHER, a size such as 640x480, or FILE.png to read",
      [GALVAN_SPACE_SAMPLER] = "default, or options such as filter::linear"};
  const char* missing = "";
  for (uint32_t i = 0; i < launch->info->parameter_count; ++i) {
    const galvan_parameter_t* parameter = launch->info->parameters[i];
    if (launch->bindings[i].is_given || parameter->is_absent) continue;
    bool is_memory = is_threadgroup(parameter);
    missing = cli_format(
        "%s%s'%s' (%s; give %s%s=%s)", missing, *missing ? ", " : "", parameter->name,
        parameter->declared_type, is_memory ? "--threadgroup-memory " : "",
        *parameter->name ? parameter->name : index_name(parameter), forms[parameter->space]);
  }
  if (!*missing) return NULL;
  return cli_invalid("kernel '%s' is missing an argument for %s", launch->info->name, missing);
}

static galvan_status_t find_present(cli_launch_t* launch, const char* name,
                                    cli_binding_t** out_binding) {
  GALVAN_TRY(cli_launch_find(launch, name, out_binding));
  if ((*out_binding)->is_null)
    return cli_invalid("'%s' is null, so it has no %s", name, noun_of(*out_binding));
  if ((*out_binding)->is_given) return NULL;
  return cli_invalid("'%s' does not exist with these function constants", name);
}

static galvan_status_t find_output(cli_launch_t* launch, const char* name,
                                   cli_binding_t** out_binding) {
  GALVAN_TRY(find_present(launch, name, out_binding));
  (*out_binding)->is_output = true;
  return (*out_binding)->sampler ? cli_invalid("'%s' is a sampler, so it has no contents", name)
                                 : NULL;
}

static galvan_status_t read_expectation(const cli_binding_t* binding, const char* text,
                                        cli_value_t* out_value) {
  // Behind a void*, the array that was given says what the scalars are.
  const cli_value_t* actual = &binding->value;
  *out_value = (cli_value_t){actual->parameter, actual->layout, .format = actual->format};
  memcpy(out_value->extent, actual->extent, sizeof(actual->extent));
  GALVAN_TRY(cli_value_parse(out_value, text));
  if (out_value->format != actual->format ||
      memcmp(out_value->extent, actual->extent, sizeof(actual->extent)) != 0) {
    return cli_invalid("the texture is %s, but the value is %s", cli_texels_describe(actual),
                       cli_texels_describe(out_value));
  }
  return out_value->link_count ? cli_invalid("an address cannot be expected") : NULL;
}

// A buffer can be saved over the file that it came from, but not over another parameter's.
static galvan_status_t check_save(const cli_launch_t* launch, const cli_binding_t* saved,
                                  const char* path) {
  const cli_pairs_t* arguments = &launch->options->arguments;
  for (size_t i = 0; i < arguments->count; ++i) {
    cli_binding_t* binding;
    GALVAN_TRY(cli_launch_find(launch, arguments->items[i].name, &binding));
    const char* file = cli_value_file(arguments->items[i].value);
    if (binding != saved && file) GALVAN_TRY(cli_outputs_check_save(path, file));
  }
  if (!cli_has_extension(path, ".png")) return NULL;
  if (is_texture(saved)) return cli_texels_check_png(&saved->value);
  return cli_invalid("'%s' is a buffer, and only a texture can be saved as a picture; use .npy",
                     saved->value.parameter->name);
}

static galvan_status_t read_outputs(cli_launch_t* launch) {
  const cli_options_t* options = launch->options;
  cli_binding_t* binding;
  for (size_t i = 0; i < options->prints.count; ++i) {
    GALVAN_TRY(find_output(launch, options->prints.items[i], &binding));
  }
  for (size_t i = 0; i < options->saves.count; ++i) {
    GALVAN_TRY(find_output(launch, options->saves.items[i].name, &binding));
    GALVAN_TRY(check_save(launch, binding, options->saves.items[i].value));
  }
  launch->expectations = cli_allocate(options->expectations.count, sizeof(cli_value_t));
  for (size_t i = 0; i < options->expectations.count; ++i) {
    const galvan_constant_t* pair = &options->expectations.items[i];
    GALVAN_TRY(find_output(launch, pair->name, &binding));
    GALVAN_TRY(
        galvan_status_annotate(read_expectation(binding, pair->value, &launch->expectations[i]),
                               "while reading --expect %s", pair->name));
  }
  return NULL;
}

static galvan_status_t mark_links(cli_launch_t* launch, const cli_binding_t* binding) {
  const cli_value_t* value = &binding->value;
  cli_binding_t* same = binding->same;
  if (same && (same->same || same->is_null || !same->is_given)) {
    return cli_invalid("'%s' cannot share the value of '%s', which has no value of its own",
                       value->parameter->name, same->value.parameter->name);
  }
  if (same && strcmp(noun_of(same), noun_of(binding)) != 0) {
    return cli_invalid("'%s' is a %s, but '%s' is a %s", value->parameter->name, noun_of(binding),
                       same->value.parameter->name, noun_of(same));
  }
  if (same && !is_texture(same)) same->is_linked = true;
  for (size_t i = 0; i < value->link_count; ++i) {
    cli_binding_t* target;
    GALVAN_TRY(find_present(launch, value->links[i].name, &target));
    galvan_type_kind_t kind = value->links[i].kind;
    const char* wanted = kind == GALVAN_TYPE_TEXTURE   ? "texture"
                         : kind == GALVAN_TYPE_SAMPLER ? "sampler"
                                                       : "buffer";
    if (strcmp(noun_of(target), wanted) != 0) {
      return cli_invalid("'%s' needs a %s where it names '%s'", value->parameter->name, wanted,
                         value->links[i].name);
    }
    target->is_linked = true;
  }
  return NULL;
}

static bool goes_inline(const cli_launch_t* launch, const cli_binding_t* binding) {
  const cli_value_t* value = &binding->value;
  return value->parameter->space == GALVAN_SPACE_CONSTANT && !binding->is_output &&
         !binding->is_linked && value->size > 0 &&
         value->size <= galvan_device_info(launch->device)->limits->max_inline_bytes;
}

static galvan_status_t create_object(cli_launch_t* launch, cli_binding_t* binding) {
  const cli_value_t* value = &binding->value;
  if (!binding->is_given || binding->same || is_threadgroup(value->parameter)) return NULL;
  if (binding->is_null || binding->sampler || goes_inline(launch, binding)) return NULL;
  galvan_status_t status =
      is_texture(binding)
          ? cli_create_texture(launch->device, value, &binding->texture)
          : galvan_buffer_create(launch->device, value->size,
                                 GALVAN_OPTIONS(galvan_buffer_options_t, .contents = value->bytes),
                                 &binding->buffer);
  return galvan_status_annotate(status, "while allocating '%s'", value->parameter->name);
}

static galvan_status_t store_addresses(cli_launch_t* launch, cli_binding_t* binding) {
  cli_value_t* value = &binding->value;
  for (size_t i = 0; i < value->link_count; ++i) {
    cli_binding_t* target;
    uint64_t address;
    GALVAN_TRY(cli_launch_find(launch, value->links[i].name, &target));
    GALVAN_TRY(target->texture   ? galvan_texture_id(target->texture, &address)
               : target->sampler ? galvan_sampler_id(target->sampler, &address)
                                 : galvan_buffer_address(target->buffer, &address));
    memcpy(value->bytes + value->links[i].offset, &address, sizeof(address));
  }
  if (value->link_count == 0 || !binding->buffer) return NULL;
  return galvan_buffer_write(binding->buffer, 0, value->bytes, value->size);
}

static galvan_argument_t argument_of(const cli_binding_t* binding) {
  const cli_value_t* value = &binding->value;
  galvan_argument_t argument = galvan_bytes_argument(NULL, value->bytes, value->size);
  const cli_binding_t* owner = binding->same ? binding->same : binding;
  if (owner->buffer) argument = galvan_buffer_argument(NULL, owner->buffer);
  if (owner->sampler) argument = galvan_sampler_argument(NULL, owner->sampler);
  if (binding->is_null) argument = galvan_null_argument(NULL);
  if (is_texture(binding)) argument = galvan_texture_argument(NULL, owner->texture);
  if (is_threadgroup(value->parameter)) argument = galvan_threadgroup_argument(NULL, value->size);
  return galvan_argument_at(value->parameter->index, argument);
}

static void list_arguments(cli_launch_t* launch) {
  galvan_dispatch_t* dispatch = &launch->dispatch;
  uint32_t count = launch->info->parameter_count;
  galvan_argument_t* arguments = cli_allocate(count, sizeof(*arguments));
  galvan_use_t* uses = cli_allocate(count, sizeof(*uses));
  galvan_texture_use_t* texture_uses = cli_allocate(count, sizeof(*texture_uses));
  for (uint32_t i = 0; i < count; ++i) {
    const cli_binding_t* binding = &launch->bindings[i];
    if (binding->is_given) arguments[dispatch->argument_count++] = argument_of(binding);
    if (!binding->is_linked) continue;
    if (binding->buffer) uses[dispatch->use_count++].range = galvan_whole(binding->buffer);
    if (binding->texture) texture_uses[dispatch->texture_use_count++].texture = binding->texture;
  }
  dispatch->arguments = arguments;
  dispatch->uses = uses;
  dispatch->texture_uses = texture_uses;
}

galvan_status_t cli_launch_bind(cli_launch_t* launch) {
  uint32_t count = launch->info->parameter_count;
  cli_binding_t* bindings = launch->bindings = cli_allocate(count, sizeof(cli_binding_t));
  for (uint32_t i = 0; i < count; ++i)
    bindings[i].value = cli_value_for(launch->info->parameters[i]);
  GALVAN_TRY(read_given(launch, &launch->options->arguments, false));
  GALVAN_TRY(read_given(launch, &launch->options->threadgroup_memory, true));
  GALVAN_TRY(check_none_missing(launch));
  GALVAN_TRY(read_outputs(launch));
  for (uint32_t i = 0; i < count; ++i) GALVAN_TRY(mark_links(launch, &bindings[i]));
  for (uint32_t i = 0; i < count; ++i) GALVAN_TRY(create_object(launch, &bindings[i]));
  for (uint32_t i = 0; i < count; ++i) GALVAN_TRY(store_addresses(launch, &bindings[i]));
  list_arguments(launch);
  return NULL;
}

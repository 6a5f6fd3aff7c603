// galvan target-env
#include <stdio.h>
#include <string.h>

#include "commands/commands.h"
#include "support/messages.h"

static bool wants_json(const cli_options_t* options) {
  return options->format && strcmp(options->format, "json") == 0;
}

galvan_status_t cli_target_env_check(const cli_options_t* options) {
  if (options->profile && options->operands.count)
    return cli_invalid("give a URI or --profile, not both");
  if (!options->format || wants_json(options) || strcmp(options->format, "mlir") == 0) return NULL;
  return cli_invalid("--format takes mlir or json, not '%s'", options->format);
}

static galvan_status_t find_env(const cli_options_t* options, galvan_target_env_t* env) {
  if (options->profile) return galvan_target_env_of_family(options->profile, env);
  galvan_device_t* device;
  GALVAN_TRY(galvan_device_open(options->operands.count ? options->operands.items[0] : NULL, NULL,
                                &device));
  galvan_status_t status = galvan_target_env_of_device(galvan_device_info(device), env);
  galvan_device_release(device);
  return status;
}

galvan_status_t cli_target_env(const cli_options_t* options) {
  galvan_target_env_t env = {.struct_size = sizeof env};
  GALVAN_TRY(find_env(options, &env));
  galvan_blob_t text;
  GALVAN_TRY(galvan_target_env_describe(
      &env, wants_json(options) ? GALVAN_TARGET_ENV_JSON : GALVAN_TARGET_ENV_MLIR, &text));
  fputs(text.data, stdout);
  galvan_blob_free(&text);
  return NULL;
}

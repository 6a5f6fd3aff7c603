// galvan translate
#include <stdio.h>

#include "commands/commands.h"
#include "launch/source.h"
#include "support/messages.h"

galvan_status_t cli_translate_check(const cli_options_t* options) {
  if (options->targets.count != 1) return cli_invalid("give one --target: cpu, cuda or metal");
  return options->archs.count > 1 ? cli_invalid("give at most one --arch") : NULL;
}

static galvan_status_t translate(const cli_options_t* options, galvan_driver_t* driver,
                                 galvan_library_t* library) {
  galvan_compile_options_t settings = {
      .struct_size = sizeof(settings),
      .driver = driver,
      .arch = options->archs.count ? options->archs.items[0] : NULL,
      .constants = options->constants.items,
      .constant_count = options->constants.count,
      .placeholders = true,
  };
  galvan_blob_t text;
  GALVAN_TRY(galvan_library_translate(library, options->operands.items[1], &settings, &text));
  fwrite(text.data, 1, text.size, stdout);
  galvan_blob_free(&text);
  return NULL;
}

galvan_status_t cli_translate(const cli_options_t* options) {
  galvan_driver_t* driver = NULL;
  galvan_library_t* library = NULL;
  galvan_status_t status = cli_create_driver(options->targets.items[0], &driver);
  if (!status) status = cli_load_library(options, options->operands.items[0], NULL, &library);
  if (!status) status = translate(options, driver, library);
  galvan_library_release(library);
  galvan_driver_release(driver);
  return status;
}

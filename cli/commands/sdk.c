// galvan sdk. The SDK's own program does the work.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "commands/commands.h"
#include "support/memory.h"

galvan_status_t cli_sdk_check(const cli_options_t* options) {
  int count = options->sdk_cflags + options->sdk_libs + options->sdk_cmake + options->sdk_path;
  if (count + (options->operands.count > 0) == 1) return NULL;
  if (count == 2 && options->sdk_cflags && options->sdk_libs && !options->operands.count)
    return NULL;
  return cli_invalid("give --cflags, --libs or both, or else --cmake, --path or a command");
}

galvan_status_t cli_sdk(const cli_options_t* options) {
  galvan_blob_t folder;
  GALVAN_TRY(galvan_sdk_directory(&folder));
  cli_words_t words = {0};
  cli_words_add(&words, cli_format("%s/galvan-sdk-tool", folder.data));
  galvan_blob_free(&folder);
  if (options->sdk_cflags) cli_words_add(&words, "cflags");
  if (options->sdk_libs) cli_words_add(&words, "libs");
  if (options->sdk_cmake) cli_words_add(&words, "cmake");
  if (options->sdk_path) cli_words_add(&words, "path");
  if (options->operands.count) cli_words_add(&words, "run");
  for (size_t i = 0; i < options->operands.count; i++)
    cli_words_add(&words, options->operands.items[i]);
  cli_words_add(&words, NULL);
  execv(words.items[0], (char**)words.items);
  return galvan_status_create(GALVAN_IO_ERROR, "cannot run %s: %s", words.items[0],
                              strerror(errno));
}

// galvan cache
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "commands/commands.h"
#include "support/json.h"
#include "support/messages.h"

#define MEBIBYTE (1024.0 * 1024.0)

static bool is_clearing(const cli_options_t* options) {
  return strcmp(options->operands.items[0], "clear") == 0;
}

galvan_status_t cli_cache_check(const cli_options_t* options) {
  if (is_clearing(options) || strcmp(options->operands.items[0], "info") == 0) return NULL;
  return cli_invalid("expected 'info' or 'clear', not '%s'", options->operands.items[0]);
}

galvan_status_t cli_cache(const cli_options_t* options) {
  if (is_clearing(options)) GALVAN_TRY(galvan_cache_clear());
  galvan_cache_statistics_t statistics = {.struct_size = sizeof(statistics)};
  galvan_blob_t directory;
  GALVAN_TRY(galvan_cache_statistics(&statistics));
  GALVAN_TRY(galvan_cache_directory(&directory));
  if (options->json) {
    cli_json_t json = {0};
    cli_json_open(&json, NULL, '{');
    cli_json_string(&json, "directory", directory.data);
    cli_json_integer(&json, "entries", statistics.entry_count);
    cli_json_integer(&json, "size_bytes", statistics.size_bytes);
    cli_json_integer(&json, "limit_bytes", statistics.limit_bytes);
    cli_json_close(&json, '}');
  } else {
    printf("directory: %s\nentries: %" PRIu64 "\nsize: %.1f MiB\nlimit: %.1f MiB\n", directory.data,
           statistics.entry_count, (double)statistics.size_bytes / MEBIBYTE,
           (double)statistics.limit_bytes / MEBIBYTE);
  }
  galvan_blob_free(&directory);
  return NULL;
}

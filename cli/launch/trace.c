#include "launch/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "launch/source.h"
#include "options/outputs.h"
#include "support/files.h"
#include "support/memory.h"

static FILE* events;

const char* cli_trace_take_variable(void) {
  const char* value = getenv("GALVAN_TRACE");
  const char* path = value && *value ? cli_format("%s", value) : NULL;
  unsetenv("GALVAN_TRACE");
  return path;
}

galvan_status_t cli_trace_begin(const cli_options_t* options) {
  if (!options->trace) return NULL;
  events = tmpfile();
  if (!events) return cli_file_error("gather the trace for", options->trace);
  return galvan_trace_begin(cli_format("/dev/fd/%d", fileno(events)));
}

static galvan_status_t save(const cli_options_t* options) {
  GALVAN_TRY(galvan_trace_end());
  if (cli_outputs_clash()) return NULL;
  // A source that was not read to its end may include the file.
  if (cli_count_loaded() < options->source_count && access(options->trace, F_OK) == 0) {
    fprintf(stderr, "%s was not written\n", options->trace);
    return NULL;
  }
  unsigned char* bytes;
  size_t size;
  rewind(events);
  GALVAN_TRY(cli_read_stream(events, options->trace, &bytes, &size));
  return cli_outputs_write(options->trace, NULL, 0, bytes, size);
}

galvan_status_t cli_trace_end(const cli_options_t* options) {
  if (!options->trace) return NULL;
  galvan_status_t status = save(options);
  fclose(events);
  return status;
}

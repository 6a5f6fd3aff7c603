#include "support/messages.h"

#include <stdio.h>
#include <string.h>

#include "base/strings.h"
#include "support/memory.h"

static void note(const char* prefix, const char* text) {
  size_t length = strlen(text);
  fprintf(stderr, "%s%s%s", prefix, text, length && text[length - 1] == '\n' ? "" : "\n");
}

void cli_note(const char* text) { note("", text); }

void cli_report(galvan_status_t status) {
  const char* message = galvan_status_message(status);
  // A diagnostic begins with its own file and line, where editors look for them.
  note(strstr(message, ": error: ") ? "" : "galvan: error: ", message);
}

bool cli_is_near(const char* typed, const char* word) {
  gv_nearest_t nearest = {.wanted = typed};
  gv_nearest_offer(&nearest, word);
  return strlen(typed) > 2 && strlen(word) > 2 && nearest.distance <= 2 * (size_t)GV_EDIT_DISTANCE;
}

const char* cli_uri_of(const galvan_device_info_t* info) {
  return cli_format("%s://%s", info->driver, info->path);
}

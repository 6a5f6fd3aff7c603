#include "support/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/strings.h"

static void write_string(const char* text) {
  putchar('"');
  for (char character[GV_JSON_CHARACTER_SIZE]; *text;) {
    text += gv_json_character(text, character);
    fputs(character, stdout);
  }
  putchar('"');
}

static void begin_item(cli_json_t* json, const char* key) {
  if (json->depth > 0) printf("%s\n%*s", json->has_items ? "," : "", 2 * json->depth, "");
  json->has_items = true;
  if (key) printf("\"%s\": ", key);
}

void cli_json_open(cli_json_t* json, const char* key, char bracket) {
  begin_item(json, key);
  putchar(bracket);
  *json = (cli_json_t){json->depth + 1, false};
}

void cli_json_close(cli_json_t* json, char bracket) {
  if (json->has_items) printf("\n%*s", 2 * (json->depth - 1), "");
  *json = (cli_json_t){json->depth - 1, true};
  printf("%c%s", bracket, json->depth ? "" : "\n");
}

void cli_json_string(cli_json_t* json, const char* key, const char* text) {
  begin_item(json, key);
  if (text) {
    write_string(text);
  } else {
    fputs("null", stdout);
  }
}

void cli_json_integer(cli_json_t* json, const char* key, uint64_t number) {
  begin_item(json, key);
  printf("%" PRIu64, number);
}

void cli_json_real(cli_json_t* json, const char* key, double number) {
  begin_item(json, key);
  if (isfinite(number)) {
    printf("%.9g", number);
  } else {
    fputs("null", stdout);
  }
}

void cli_json_bool(cli_json_t* json, const char* key, bool truth) {
  begin_item(json, key);
  fputs(truth ? "true" : "false", stdout);
}

void cli_json_size(cli_json_t* json, const char* key, galvan_size_t size) {
  begin_item(json, key);
  printf("[%" PRIu32 ", %" PRIu32 ", %" PRIu32 "]", size.x, size.y, size.z);
}

void cli_json_features(cli_json_t* json, const char* key, galvan_features_t features) {
  cli_json_open(json, key, '[');
  for (galvan_features_t bit = 1; bit; bit <<= 1) {
    if (features & bit) cli_json_string(json, NULL, galvan_feature_name(bit));
  }
  cli_json_close(json, ']');
}

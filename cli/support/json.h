// Writes indented JSON to standard output. `key` is NULL inside a list and at the top.
#ifndef GALVAN_CLI_SUPPORT_JSON_H
#define GALVAN_CLI_SUPPORT_JSON_H

#include "galvan/family.h"

typedef struct cli_json_t {
  int depth;
  bool has_items;  // In the innermost open object or list.
} cli_json_t;

// `bracket` is '{' or '[', and then '}' or ']'.
void cli_json_open(cli_json_t* json, const char* key, char bracket);
void cli_json_close(cli_json_t* json, char bracket);

// NULL is written as null, and a byte that is not UTF-8 as U+FFFD.
void cli_json_string(cli_json_t* json, const char* key, const char* text);
void cli_json_integer(cli_json_t* json, const char* key, uint64_t number);
void cli_json_real(cli_json_t* json, const char* key, double number);
void cli_json_bool(cli_json_t* json, const char* key, bool truth);
void cli_json_size(cli_json_t* json, const char* key, galvan_size_t size);
void cli_json_features(cli_json_t* json, const char* key, galvan_features_t features);

#endif  // GALVAN_CLI_SUPPORT_JSON_H

// Stores JSON, which Jansson parses, as a parameter's type lays it out.
#include <inttypes.h>
#include <string.h>

#include "support/memory.h"
#include "support/messages.h"
#include "values/scalar.h"
#include "values/value.h"

#ifdef CLI_HAS_JANSSON
#include <jansson.h>

// The parsed form takes many times the room of the text.
enum { MAX_TEXT_MIB = 64 };
#define PUNCTUATION " \t\r\n,:[]{}"

// Jansson would read a number as an int64 or a double, which loses a large ulong and rounds a float
// twice, and it refuses the NaN and Infinity that Python writes. So every scalar goes in quotes,
// to be read by its type from its own spelling. The result can be three times as long.
static void quote_scalars(const char* text, char* out) {
  for (bool is_in_string = false; *text;) {
    size_t length = is_in_string ? 0 : strcspn(text, PUNCTUATION "\"");
    if (length > 0) {
      out += sprintf(out, "\"%.*s\"", (int)length, text);
      text += length;
      continue;
    }
    if (*text == '\\' && text[1]) {
      *out++ = *text++;
    } else if (*text == '"') {
      is_in_string = !is_in_string;
    }
    *out++ = *text++;
  }
}

static galvan_status_t parse(const char* text, json_t** out_root) {
  size_t length = strlen(text);
  if (length > (size_t)MAX_TEXT_MIB << 20) {
    return cli_invalid("the JSON exceeds the limit of %d MiB; use a .npy file", MAX_TEXT_MIB);
  }
  char* quoted = cli_allocate(length + 1, 3);
  quote_scalars(text, quoted);
  json_error_t error;
  *out_root = json_loads(quoted, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
  cli_free(quoted);
  return *out_root ? NULL : cli_invalid("in line %d of the JSON: %s", error.line, error.text);
}

static galvan_status_t expected(const char* what, const json_t* found) {
  if (json_is_object(found)) return cli_invalid("expected %s, not an object", what);
  if (json_is_array(found)) {
    return cli_invalid("expected %s, not a list of %zu", what, json_array_size(found));
  }
  return cli_invalid("expected %s, not '%.30s'", what, json_string_value(found));
}

static galvan_status_t store_scalar(cli_value_t* value, const json_t* json, galvan_scalar_t scalar,
                                    uint64_t offset) {
  if (!json_is_string(json)) return expected("a number", json);
  return cli_scalar_parse(scalar, json_string_value(json), json_string_length(json),
                          value->bytes + offset);
}

static galvan_status_t store_pointer(cli_value_t* value, const json_t* json,
                                     const galvan_type_t* type, uint64_t offset) {
  const char* text = json_is_string(json) ? json_string_value(json) : "";
  if (strcmp(text, "null") == 0) return NULL;
  if (text[0] != '&' && type->kind == GALVAN_TYPE_POINTER)
    return expected("a pointer, as \"&NAME\" or null", json);
  if (text[0] != '&')
    return expected("a texture or a sampler, as \"&NAME\" of a parameter or null", json);
  value->links = cli_grow(value->links, value->link_count, sizeof(cli_link_t));
  value->links[value->link_count++] = (cli_link_t){offset, cli_format("%s", text + 1), type->kind};
  return NULL;
}

static galvan_status_t store(cli_value_t* value, const json_t* json, const galvan_type_t* type,
                             uint64_t offset);

// Stores each item of the list as an `element`.
static galvan_status_t store_items(cli_value_t* value, const json_t* list,
                                   const galvan_type_t* element, uint64_t offset) {
  for (size_t i = 0; i < json_array_size(list); ++i) {
    galvan_status_t status =
        store(value, json_array_get(list, i), element, offset + i * element->size);
    if (status) return galvan_status_annotate(status, "in item %zu of the list", i);
  }
  return NULL;
}

static galvan_status_t store_sequence(cli_value_t* value, const json_t* json,
                                      const galvan_type_t* type, uint64_t offset) {
  if (json_is_array(json) && json_array_size(json) == type->count) {
    return store_items(value, json, type->element, offset);
  }
  return expected(cli_format("a list of %" PRIu32 " for '%s'", type->count, type->name), json);
}

static galvan_status_t no_member(const galvan_type_t* type, const char* name) {
  const char* names = "";
  for (uint32_t i = 0; i < type->count; ++i) {
    names = cli_format("%s%s%s", names, i ? ", " : "", type->members[i]->name);
  }
  return cli_invalid("'%s' has no member '%s'; it has %s", type->name, name, names);
}

static const galvan_member_t* find_member(const galvan_type_t* type, const char* name) {
  for (uint32_t i = 0; i < type->count; ++i) {
    if (strcmp(type->members[i]->name, name) == 0) return type->members[i];
  }
  return NULL;
}

// Another member that has a value and shares bytes with `member`, as in a union.
static const galvan_member_t* find_cover(const json_t* object, const galvan_type_t* type,
                                         const galvan_member_t* member) {
  for (uint32_t i = 0; i < type->count; ++i) {
    const galvan_member_t* other = type->members[i];
    if (other != member && other->offset < member->offset + member->type->size &&
        member->offset < other->offset + other->type->size &&
        json_object_get(object, other->name)) {
      return other;
    }
  }
  return NULL;
}

static galvan_status_t check_one_value(const json_t* object, const galvan_type_t* type,
                                       const galvan_member_t* member) {
  const galvan_member_t* cover = find_cover(object, type, member);
  bool is_given = json_object_get(object, member->name) != NULL;
  if (is_given && cover) {
    return cli_invalid("members '%s' and '%s' of '%s' share their bytes; give one", member->name,
                       cover->name, type->name);
  }
  if (is_given || cover || member->type->size == 0 || member->type->kind == GALVAN_TYPE_OPAQUE) {
    return NULL;
  }
  return cli_invalid("member '%s' of '%s' has no value", member->name, type->name);
}

static galvan_status_t store_struct(cli_value_t* value, const json_t* json,
                                    const galvan_type_t* type, uint64_t offset) {
  if (!json_is_object(json)) return expected(cli_format("an object for '%s'", type->name), json);
  const char* name;
  const json_t* item;
  json_object_foreach((json_t*)json, name, item) {
    const galvan_member_t* member = find_member(type, name);
    if (!member) return no_member(type, name);
    GALVAN_TRY(galvan_status_annotate(store(value, item, member->type, offset + member->offset),
                                      "in member '%s'", name));
  }
  for (uint32_t i = 0; i < type->count; ++i)
    GALVAN_TRY(check_one_value(json, type, type->members[i]));
  return NULL;
}

static galvan_status_t store(cli_value_t* value, const json_t* json, const galvan_type_t* type,
                             uint64_t offset) {
  switch (type->kind) {
    case GALVAN_TYPE_SCALAR: return store_scalar(value, json, type->scalar, offset);
    case GALVAN_TYPE_TEXTURE:
    case GALVAN_TYPE_SAMPLER:
    case GALVAN_TYPE_POINTER: return store_pointer(value, json, type, offset);
    case GALVAN_TYPE_STRUCT: return store_struct(value, json, type, offset);
    case GALVAN_TYPE_VECTOR:
    case GALVAN_TYPE_MATRIX:
    case GALVAN_TYPE_ARRAY: return store_sequence(value, json, type, offset);
    default: return cli_invalid("the inside of '%s' is unknown; use a .bin file", type->name);
  }
}

// Whether lists nest deeper than in one element, so that the outermost lists elements.
static bool lists_elements(const json_t* json, const galvan_type_t* type) {
  for (; json_is_array(json); json = json_array_get(json, 0), type = type->element) {
    if (!type->element) return true;
  }
  return false;
}

static galvan_status_t store_root(cli_value_t* value, const json_t* root) {
  const galvan_type_t* type = value->parameter->type;
  // Behind a void* or a char*, an array may have said what the scalars are.
  const galvan_type_t held = {
      .kind = GALVAN_TYPE_SCALAR, .scalar = value->layout.scalar, .size = value->layout.size};
  bool is_struct = type && type->kind == GALVAN_TYPE_STRUCT;
  if (!type || (value->layout.is_untyped && value->layout.scalar_count == 1 && !is_struct)) {
    type = &held;
  }
  bool is_many = lists_elements(root, type);
  GALVAN_TRY(cli_value_allocate(value, is_many ? json_array_size(root) : 1));
  return is_many ? store_items(value, root, type, 0) : store(value, root, type, 0);
}

galvan_status_t cli_value_read_json(cli_value_t* value, const char* text) {
  json_t* root = NULL;
  GALVAN_TRY(parse(text, &root));
  galvan_status_t status = store_root(value, root);
  json_decref(root);
  return status;
}

static galvan_status_t set_sampler(json_t* root, galvan_sampler_options_t* options) {
  const char* name;
  json_t* item;
  json_object_foreach(root, name, item) {
    const char *value = json_string_value(item), *first, *second;
    if (json_unpack(item, "[ss!]", &first, &second) == 0)
      value = cli_format("%s,%s", first, second);
    if (!value)
      return galvan_status_annotate(expected("a word or a number", item), "in '%.80s'", name);
    GALVAN_TRY(galvan_sampler_options_set(options, name, value));
  }
  return NULL;
}

galvan_status_t cli_sampler_read_json(const char* text, galvan_sampler_options_t* options) {
  json_t* root = NULL;
  GALVAN_TRY(parse(text, &root));
  galvan_status_t status = set_sampler(root, options);
  json_decref(root);
  return status;
}

#else

galvan_status_t cli_sampler_read_json(const char* text, galvan_sampler_options_t* options) {
  (void)options;
  return cli_value_read_json(NULL, text);
}

galvan_status_t cli_value_read_json(cli_value_t* value, const char* text) {
  (void)value, (void)text;
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "this build cannot read JSON; install Jansson (libjansson-dev, or "
                              "jansson in Homebrew) and build Galvan again");
}

#endif

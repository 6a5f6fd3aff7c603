// Classes, methods and enumerations, read from the facts.
#include "base/map.h"
#include "metal_standin/facts.h"
#include "metal_standin/system/standin.h"

typedef struct enumerator_t {
  struct enumerator_t* next;  // Of the same enumeration.
  uint64_t value;
  int macos;
  bool is_signed;
} enumerator_t;

static facts_t owner_facts, method_facts, enum_facts;
static gv_map_t owners, selectors_by_name, enumerators, enumerations;
static selector_t* selectors;
static size_t selector_count;

static void* look_up(const gv_map_t* map, const char* name) {
  return gv_map_get(map, name, strlen(name));
}

static void enter(gv_map_t* map, const char* name, void* value) {
  require(gv_map_put(map, name, strlen(name), value), "out of memory");
}

static void add_owner(owner_t owner) {
  owner_t* copy = malloc(sizeof *copy);
  *copy = owner;
  enter(&owners, owner.name, copy);
}

static void load_owners(void) {
  owner_facts = facts_read("owners");
  for (size_t row = 0; row < owner_facts.row_count; ++row) {
    add_owner((owner_t){facts_cell(&owner_facts, row, "owner"),
                        facts_cell(&owner_facts, row, "inherits"),
                        strcmp(facts_cell(&owner_facts, row, "kind"), "class") == 0,
                        facts_version(facts_cell(&owner_facts, row, "macos"))});
  }
  add_owner((owner_t){"dispatch_data_t", "NSObject"});
}

// Splits a cell at its semicolons, in place.
static size_t split(const char* cell, const char** parts) {
  size_t count = 0;
  char* rest;
  if (strcmp(cell, "-") == 0) return 0;
  for (char* part = strtok_r((char*)cell, ";", &rest); part; part = strtok_r(NULL, ";", &rest)) {
    require(count < MAX_ARGUMENTS, "a method has too many arguments");
    parts[count++] = part;
  }
  return count;
}

static void load_method(size_t row) {
  const char* name = facts_cell(&method_facts, row, "selector");
  selector_t* selector = look_up(&selectors_by_name, name);
  if (!selector) {
    selector = &selectors[selector_count++];
    selector->name = name;
    enter(&selectors_by_name, name, selector);
  }
  method_t* method = malloc(sizeof *method);
  *method = (method_t){.next = selector->methods,
                       .owner = find_owner(facts_cell(&method_facts, row, "owner")),
                       .is_class_method = *facts_cell(&method_facts, row, "kind") == '+',
                       .macos = facts_version(facts_cell(&method_facts, row, "macos")),
                       .ownership = facts_cell(&method_facts, row, "ownership"),
                       .types = {facts_cell(&method_facts, row, "return")}};
  method->argument_count = split(facts_cell(&method_facts, row, "args"), method->types + 1);
  split(facts_cell(&method_facts, row, "objects"), method->objects);
  selector->methods = method;
}

static void attach(const handler_t* handlers) {
  for (; handlers->owner; ++handlers) {
    method_t* method = find_selector(handlers->selector)->methods;
    while (method && strcmp(method->owner->name, handlers->owner) != 0) method = method->next;
    require(method, "%s declares no '%s'", handlers->owner, handlers->selector);
    method->run = handlers->run;
  }
}

static void load_enumerations(void) {
  enum_facts = facts_read("enums");
  for (size_t row = 0; row < enum_facts.row_count; ++row) {
    const char* type = facts_cell(&enum_facts, row, "enum");
    enumerator_t* enumerator = malloc(sizeof *enumerator);
    *enumerator = (enumerator_t){look_up(&enumerations, type),
                                 strtoull(facts_cell(&enum_facts, row, "value"), NULL, 10),
                                 facts_version(facts_cell(&enum_facts, row, "macos")),
                                 strcmp(facts_cell(&enum_facts, row, "ctype"), "NSInteger") == 0};
    enter(&enumerations, type, enumerator);
    enter(&enumerators, facts_cell(&enum_facts, row, "name"), enumerator);
  }
}

void load_interface(void) {
  load_owners();
  load_enumerations();
  method_facts = facts_read("selectors");
  selectors = calloc(method_facts.row_count, sizeof *selectors);
  for (size_t row = 0; row < method_facts.row_count; ++row) load_method(row);
  const handler_t* const tables[] = {foundation_handlers, buffer_handlers, machine_handlers,
                                     library_handlers,    queue_handlers,  encoder_handlers,
                                     mps_handlers,        texture_handlers};
  for (size_t i = 0; i < COUNT(tables); ++i) attach(tables[i]);
}

owner_t* find_owner(const char* name) {
  owner_t* owner = look_up(&owners, name);
  require(owner, "unknown class '%s'", name);
  return owner;
}

// Only the first of a list of parents matters: the others are NSObject.
bool is_kind_of(const owner_t* owner, const char* name) {
  while (owner && strcmp(owner->name, name) != 0) {
    owner = gv_map_get(&owners, owner->inherits, strcspn(owner->inherits, ","));
  }
  return owner != NULL;
}

selector_t* find_selector(const char* name) {
  selector_t* selector = look_up(&selectors_by_name, name);
  require(selector, "unknown selector '%s'", name);
  return selector;
}

bool is_selector(const void* pointer) {
  uintptr_t offset = (uintptr_t)pointer - (uintptr_t)selectors;
  return offset < selector_count * sizeof *selectors && offset % sizeof *selectors == 0;
}

const method_t* find_method(const object_t* object, const selector_t* selector) {
  const method_t* method = selector->methods;
  while (method && (method->is_class_method != object->is_class ||
                    !is_kind_of(object->owner, method->owner->name))) {
    method = method->next;
  }
  return method;
}

uint64_t constant(const char* name) {
  const enumerator_t* enumerator = look_up(&enumerators, name);
  require(enumerator, "unknown constant '%s'", name);
  return enumerator->value;
}

void check_enumeration(const char* type, uint64_t value, const char* context) {
  const enumerator_t* enumerator = look_up(&enumerations, type);
  if (!enumerator) return;
  bool is_set = strstr(type, "Option") || strstr(type, "Usage") || strstr(type, "Scope");
  uint64_t known_bits = 0;
  for (; enumerator; enumerator = enumerator->next) {
    if (enumerator->macos > machine()->macos) continue;
    if (enumerator->value == value) return;
    known_bits |= enumerator->value;
  }
  require(is_set && !(value & ~known_bits), "%s: %llu is no %s in this version of macOS", context,
          (unsigned long long)value, type);
}

bool is_signed_enumeration(const char* type) {
  const enumerator_t* enumerator = look_up(&enumerations, type);
  return enumerator && enumerator->is_signed;
}

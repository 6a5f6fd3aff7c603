// A strict stand-in for the Objective-C runtime, Foundation and Metal: see ../README.md.
//
// One lock guards everything. Each exported function takes it, and everything here expects it.
#ifndef GALVAN_TESTS_METAL_STANDIN_SYSTEM_STANDIN_H
#define GALVAN_TESTS_METAL_STANDIN_SYSTEM_STANDIN_H

#include <stdlib.h>
#include <string.h>

#include "galvan/galvan.h"
#include "metal_standin/controls.h"

#define EXPORT __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// runtime.c ---------------------------------------------------------------------------------------

// Reports a broken rule and ends the process.
_Noreturn void fail(const char* format, ...) GALVAN_PRINTF(1, 2);
#define require(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

void lock(void);
void unlock(void);
void wait_for_change(void);
void announce_change(void);

typedef struct object_t object_t;
typedef struct owner_t owner_t;

typedef union value_t {
  uint64_t words[3];  // A struct's fields.
  uint64_t number;
  double real;
  void* pointer;
  object_t* object;
} value_t;

typedef struct property_t {
  const char* name;
  value_t value;
  bool is_object;
} property_t;

struct object_t {
  const owner_t* owner;  // Its class, or the most derived protocol that it has.
  bool is_class;
  size_t references;  // All of them: none means that it is dead.
  size_t held;        // Those that the program must release.
  property_t* properties;
  size_t property_count;
  void* data;  // Freed with it, after `destroy`.
  void (*destroy)(object_t*);
  object_t* next_dead;
};

// Gives one reference. Those that take an object accept NULL.
object_t* create(const char* owner, size_t data_size, void (*destroy)(object_t*));
object_t* retain(object_t* object);
void release(object_t* object);
object_t* autorelease(object_t* object);

// Moves one reference to the program, or back from it.
object_t* hand_over(object_t* object);
void take_back(object_t* object);

// Fails unless `object` is alive and, if `owner` is not NULL, of that class or protocol.
void check_object(const object_t* object, const char* owner, const char* context);

// A message with no arguments and no handler reads the property of its name. A descriptor's setter
// writes one, named as the setter is. `put_object` takes over a reference.
void put(object_t* object, const char* name, value_t value);
void put_number(object_t* object, const char* name, uint64_t number);
void put_object(object_t* object, const char* name, object_t* value);
const property_t* find_property(const object_t* object, const char* name);
value_t get(const object_t* object, const char* name);  // Zero if it is not set.

void* push_pool(void);
void pop_pool(void* token);
void require_pool(const char* context);

size_t held_references(void);  // Takes the lock itself.

// Makes room for one more in an array of `count` that only ever grows this way.
void* grow(void* array, size_t count, size_t element_size);

// interface.c: Apple's interface, as the facts describe it ----------------------------------------

#define MAX_ARGUMENTS 10

typedef struct message_t {
  object_t* self;
  const char* selector;
  value_t arguments[MAX_ARGUMENTS];
  value_t result;  // An object here carries one reference.
} message_t;

typedef struct handler_t {
  const char* owner;
  const char* selector;
  void (*run)(message_t* message);
} handler_t;

// Each ends with an empty row.
extern const handler_t foundation_handlers[], buffer_handlers[], machine_handlers[],
    library_handlers[], queue_handlers[], encoder_handlers[], mps_handlers[], texture_handlers[];

struct owner_t {
  const char* name;
  const char* inherits;
  bool is_class;
  int macos;
  object_t* class_object;
};

typedef struct method_t {
  struct method_t* next;  // With the same selector.
  const owner_t* owner;
  bool is_class_method;
  int macos;
  const char* ownership;
  size_t argument_count;
  const char* types[MAX_ARGUMENTS + 1];    // Of the result, then of each argument.
  const char* objects[MAX_ARGUMENTS + 1];  // Likewise.
  void (*run)(message_t* message);
} method_t;

typedef struct selector_t {
  const char* name;
  method_t* methods;
  uint64_t sent;
  uint64_t last_argument;
  bool refuses_next;
} selector_t;

void load_interface(void);
owner_t* find_owner(const char* name);
bool is_kind_of(const owner_t* owner, const char* name);
selector_t* find_selector(const char* name);
bool is_selector(const void* pointer);

// The method that `object` has for `selector` in any version of macOS, or NULL.
const method_t* find_method(const object_t* object, const selector_t* selector);

// The value of an enumerator, such as "MTLResourceUsageWrite".
uint64_t constant(const char* name);

// Fails if `type` is an enumeration that has no such value in this version of macOS.
void check_enumeration(const char* type, uint64_t value, const char* context);

// Whether `type` is an enumeration of NSInteger.
bool is_signed_enumeration(const char* type);

// send.c ------------------------------------------------------------------------------------------

extern uint64_t message_count;

typedef struct block_t {
  void* isa;
  int32_t flags;
  int32_t reserved;
  void (*invoke)(void);
  const struct {
    uintptr_t reserved;
    uintptr_t size;
    const char* signature;
  } * descriptor;
} block_t;

// A copy on the heap, to be freed.
block_t* copy_block(const block_t* block);

// foundation.c ------------------------------------------------------------------------------------

// An NSString, or a dispatch_data_t, has its bytes as `data` and their number as "size".
object_t* new_bytes(const char* owner, const void* bytes, size_t size);
object_t* new_string(const char* text);

// Takes over a reference to `item`.
object_t* new_array(void);
void append(object_t* object, object_t* item);
size_t count_of(const object_t* array);
object_t* item_at(const object_t* array, size_t index);

object_t* new_error(const char* code, const char* description);
void add_underlying_error(object_t* error, int64_t code);

// Stores a new error through the NSError** `argument`.
void report_error(value_t argument, const char* code, const char* description);

// machines.c --------------------------------------------------------------------------------------

typedef struct gpu_t {
  const char* name;
  uint64_t registry_id;
  uint32_t newest_apple_family;  // 7 for apple7; 0 for none.
  const char* other_families;
  bool has_unified_memory;
} gpu_t;

typedef struct machine_t {
  const char* name;
  int macos;            // As facts_version gives it.
  uint64_t told_as[3];  // What NSProcessInfo says.
  gpu_t gpus[2];
} machine_t;

// The one that GALVAN_STANDIN_MACHINE names.
const machine_t* machine(void);

// Each gives one reference.
object_t* copy_all_devices(void);
object_t* copy_default_device(void);

// Whether one of the device's families has "yes" in this column of the facts.
bool device_has(const object_t* device, const char* feature);
bool is_paravirtual(const object_t* device);
bool is_apple_silicon(const object_t* device);

// The device that executes everything.
galvan_device_t* cpu(void);

// Fails on an error, which the stand-in should never have caused.
void expect_success(galvan_status_t status);

#endif  // GALVAN_TESTS_METAL_STANDIN_SYSTEM_STANDIN_H

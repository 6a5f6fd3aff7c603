// The data that clang writes for Objective-C with Apple's ABI, on 64-bit machines.
#ifndef GALVAN_SDK_RUNTIME_LAYOUT_H
#define GALVAN_SDK_RUNTIME_LAYOUT_H

#include <objc/runtime.h>

#include "runtime/support.h"

#ifdef __aarch64__
#define RT_BOOL_ENCODING "B"
#else
#define RT_BOOL_ENCODING "c"
#endif

struct objc_method {
  SEL selector;  // Plain text until the class is loaded.
  const char* types;
  IMP function;
};

typedef struct rt_method_list_t {
  uint32_t item_size, count;
  struct objc_method items[];
} rt_method_list_t;

typedef struct rt_protocol_list_t {
  size_t count;
  Protocol* items[];
} rt_protocol_list_t;

// Each program and library has its own copy of a protocol, so only names can be compared.
struct Protocol {
  Class isa;
  const char* name;
  const rt_protocol_list_t* parents;
};

typedef struct rt_variable_list_t {
  uint32_t item_size, count;
  struct {
    uint32_t* offset;
    const char *name, *type;
    uint32_t alignment_bits, size;
  } items[];
} rt_variable_list_t;

enum {
  RT_META = 1,
  RT_OURS = 1 << 20,    // It comes from the tables.
  RT_STATIC = 1 << 21,  // Its instances are not on the heap, and have no count of references.
};

typedef struct rt_class_data_t {
  uint32_t flags, start, size;
  const void* strong_layout;
  const char* name;
  const rt_method_list_t* methods;
  const rt_protocol_list_t* protocols;
  const rt_variable_list_t* variables;
} rt_class_data_t;

// send.c reads this without a lock. It is never full, and an entry never changes.
typedef struct rt_cache_t {
  size_t offset_mask;  // Of an entry's offset in bytes.
  size_t count;
  struct {
    _Atomic(SEL) selector;
    IMP function;
  } entries[];
} rt_cache_t;

struct objc_class {
  Class isa;
  Class superclass;
  _Atomic(rt_cache_t*) cache;
  _Atomic(struct rt_class_state_t*) state;  // Apple leaves this unused.
  const rt_class_data_t* data;
};

GALVAN_SDK_API rt_cache_t _objc_empty_cache;

#define RT_CLASS(isa, superclass, data) \
  { isa, superclass, &_objc_empty_cache, NULL, data }

typedef struct rt_category_t {
  const char* name;
  Class cls;
  const rt_method_list_t *instance_methods, *class_methods;
  const rt_protocol_list_t* protocols;
} rt_category_t;

struct NSObject {
  Class isa;
};

enum { RT_BLOCK_HAS_HELPERS = 1 << 25, RT_BLOCK_IS_GLOBAL = 1 << 28 };

struct NSBlock {
  Class isa;
  int32_t flags, reserved;
  IMP function;
  const struct {
    uintptr_t reserved, size;
    void (*copy)(void* target, const void* source);
    void (*dispose)(void* block);
  } * descriptor;
};

#endif  // GALVAN_SDK_RUNTIME_LAYOUT_H

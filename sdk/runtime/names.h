// Tables from names to pointers. Nothing leaves one. They are thread-safe.
#ifndef GALVAN_SDK_RUNTIME_NAMES_H
#define GALVAN_SDK_RUNTIME_NAMES_H

// All zeros is empty.
typedef struct rt_names_t {
  void* tree;
} rt_names_t;

// The name's value, or NULL.
void* rt_names_find(rt_names_t* names, const char* name);

// Returns the name's value, which becomes `value` if it had none. Without one, that is the table's
// own copy of the name.
void* rt_names_add(rt_names_t* names, const char* name, void* value);

#endif  // GALVAN_SDK_RUNTIME_NAMES_H

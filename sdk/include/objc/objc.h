// Objective-C's basic types.
#ifndef GALVAN_SDK_OBJC_OBJC_H
#define GALVAN_SDK_OBJC_OBJC_H

#include <galvan_sdk.h>

typedef struct objc_class* Class;
typedef struct objc_selector* SEL;
typedef void (*IMP)(void);

#ifdef GALVAN_SDK_BUILD
typedef void* id;
#else
struct objc_object {
  void* isa;
};
typedef struct objc_object* id;
#endif

#ifdef __aarch64__
typedef bool BOOL;
#else
typedef signed char BOOL;
#endif

#ifdef __OBJC__
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define nil nullptr
#else
#define nil NULL
#endif
#define Nil nil

GALVAN_SDK_API SEL sel_registerName(const char* name);
GALVAN_SDK_API SEL sel_getUid(const char* name);
GALVAN_SDK_API const char* sel_getName(SEL selector);
GALVAN_SDK_API BOOL sel_isEqual(SEL first, SEL second);

// On a Mac the loader tells the runtime of each program's and library's classes. Here a constructor
// does, with the bounds that the linker gives their sections.
typedef struct galvan_objc_section_t {
  void** start;
  void** stop;
} galvan_objc_section_t;

typedef struct galvan_objc_image_t {
  galvan_objc_section_t selectors, protocols, classes, categories, loaded_classes,
      loaded_categories;
} galvan_objc_image_t;

GALVAN_SDK_API void galvan_objc_load(const galvan_objc_image_t* image);

#ifdef __OBJC__
#define GALVAN_OBJC_SECTIONS(X) \
  X(selrefs) X(protolist) X(classlist) X(catlist) X(nlclslist) X(nlcatlist)
#define GALVAN_OBJC_PRIVATE __attribute__((weak, visibility("hidden")))
#define GALVAN_OBJC_DECLARE(name)                         \
  extern void* __start_objc_##name[] GALVAN_OBJC_PRIVATE; \
  extern void* __stop_objc_##name[] GALVAN_OBJC_PRIVATE;
#define GALVAN_OBJC_BOUNDS(name) {__start_objc_##name, __stop_objc_##name},

GALVAN_OBJC_SECTIONS(GALVAN_OBJC_DECLARE)
extern bool galvan_objc_is_loaded;
GALVAN_OBJC_PRIVATE bool galvan_objc_is_loaded = false;

__attribute__((constructor(101))) static void galvan_objc_load_once(void) {
  if (galvan_objc_is_loaded) return;
  galvan_objc_is_loaded = true;
  const galvan_objc_image_t image = {GALVAN_OBJC_SECTIONS(GALVAN_OBJC_BOUNDS)};
  galvan_objc_load(&image);
}
#endif

#endif  // GALVAN_SDK_OBJC_OBJC_H

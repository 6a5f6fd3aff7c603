// Objective-C from C: the runtime, loaded once for the process, and a typed function for each
// method in api.h.
#ifndef GALVAN_DRIVERS_METAL_OBJC_H
#define GALVAN_DRIVERS_METAL_OBJC_H

#include "drivers/metal/api.h"
#include "galvan/os.h"

#define GV_DECLARE_METHOD(name, ...) GV_METHOD_##name,
typedef enum gv_method_t { GV_METAL_METHODS(GV_DECLARE_METHOD) GV_METHOD_COUNT } gv_method_t;

#define GV_DECLARE_FUNCTION(library, symbol, is_optional, result, ...) \
  result (*symbol)(__VA_ARGS__);

typedef struct gv_objc_t {
  GV_METAL_FUNCTIONS(GV_DECLARE_FUNCTION)
  GV_MPS_FUNCTIONS(GV_DECLARE_FUNCTION)
  void* stack_block_class;
  gv_id_t matrix_descriptor_class, matrix_class, product_class;  // Of MPS.
  gv_sel_t selectors[GV_METHOD_COUNT];
  galvan_os_version_t version;
} gv_objc_t;

// Immutable once gv_objc_load has succeeded. Nothing else here may be called before that.
extern gv_objc_t gv_objc;

// Returns UNAVAILABLE on a system without Metal. Thread-safe.
galvan_status_t gv_objc_load(void);

// Adds Metal Performance Shaders. Thread-safe.
galvan_status_t gv_objc_load_mps(void);

// `path` as the driver opens it: under GALVAN_METAL_ROOT, if that is set.
galvan_status_t gv_objc_system_path(const char* path, galvan_blob_t* out_path);

// Asks the system for its version. It is part of gv_objc_load.
galvan_status_t gv_objc_read_version(galvan_os_version_t* out_version);

// Whether this macOS has the method, and `object` answers it.
bool gv_objc_can(gv_id_t object, gv_method_t method);

// A new instance of the class, or nil.
gv_id_t gv_objc_new(const char* class_name);

// A new NSString, or nil if the text is not UTF-8.
gv_id_t gv_objc_new_string(const char* text, size_t size);

// Each lives until the autorelease pool is drained, and accepts nil.
const char* gv_objc_text(gv_id_t string);
const char* gv_objc_error_text(gv_id_t error);

// The head of a block on the stack, whose captures Metal copies bytewise.
gv_objc_block_t gv_objc_block(void (*invoke)(void), const gv_objc_block_descriptor_t* descriptor);

// Each entry point of the driver runs between these two.
static inline void* gv_objc_push(void) { return gv_objc.objc_autoreleasePoolPush(); }
static inline void gv_objc_pop(void* pool) { gv_objc.objc_autoreleasePoolPop(pool); }

// Both accept nil.
static inline gv_id_t gv_objc_retain(gv_id_t object) { return gv_objc.objc_retain(object); }
static inline void gv_objc_release(gv_id_t object) { gv_objc.objc_release(object); }

// objc_msgSend must be called through each method's exact type. These macros spell out the
// parameters, their types and the arguments of a method, from its receiver and up to nine more.
#define GV_BY_COUNT(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, count, ...) count
#define GV_JOIN(a, b) a##b
#define GV_CHOOSE(prefix, count) GV_JOIN(prefix, count)
#define GV_SPELL(prefix, ...) \
  GV_CHOOSE(prefix, GV_BY_COUNT(__VA_ARGS__, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ))(__VA_ARGS__)

#define GV_PARAMETERS_0(R) R self
#define GV_PARAMETERS_1(R, A) R self, A a
#define GV_PARAMETERS_2(R, A, B) R self, A a, B b
#define GV_PARAMETERS_3(R, A, B, C) R self, A a, B b, C c
#define GV_PARAMETERS_4(R, A, B, C, D) R self, A a, B b, C c, D d
#define GV_PARAMETERS_5(R, A, B, C, D, E) R self, A a, B b, C c, D d, E e
#define GV_PARAMETERS_6(R, A, B, C, D, E, F) R self, A a, B b, C c, D d, E e, F f
#define GV_PARAMETERS_8(R, A, B, C, D, E, F, G, H) R self, A a, B b, C c, D d, E e, F f, G g, H h
#define GV_PARAMETERS_9(R, A, B, C, D, E, F, G, H, I) \
  GV_PARAMETERS_8(R, A, B, C, D, E, F, G, H), I i

#define GV_TYPES_0(R) R, gv_sel_t
#define GV_TYPES_1(R, ...) R, gv_sel_t, __VA_ARGS__
#define GV_TYPES_2 GV_TYPES_1
#define GV_TYPES_3 GV_TYPES_1
#define GV_TYPES_4 GV_TYPES_1
#define GV_TYPES_5 GV_TYPES_1
#define GV_TYPES_6 GV_TYPES_1
#define GV_TYPES_8 GV_TYPES_1
#define GV_TYPES_9 GV_TYPES_1

#define GV_ARGUMENTS_0(...) self, selector
#define GV_ARGUMENTS_1(...) self, selector, a
#define GV_ARGUMENTS_2(...) self, selector, a, b
#define GV_ARGUMENTS_3(...) self, selector, a, b, c
#define GV_ARGUMENTS_4(...) self, selector, a, b, c, d
#define GV_ARGUMENTS_5(...) self, selector, a, b, c, d, e
#define GV_ARGUMENTS_6(...) self, selector, a, b, c, d, e, f
#define GV_ARGUMENTS_8(...) self, selector, a, b, c, d, e, f, g, h
#define GV_ARGUMENTS_9(...) self, selector, a, b, c, d, e, f, g, h, i

#define GV_DEFINE_METHOD(name, owner, selector_name, macos, result, ...)       \
  static inline result gv_send_##name(GV_SPELL(GV_PARAMETERS_, __VA_ARGS__)) { \
    gv_sel_t selector = gv_objc.selectors[GV_METHOD_##name];                   \
    void (*send)(void) = GV_OBJC_HAS_STRET && GV_OBJC_IS_LARGE(result)         \
                             ? gv_objc.objc_msgSend_stret                      \
                             : gv_objc.objc_msgSend;                           \
    return ((result(*)(GV_SPELL(GV_TYPES_, __VA_ARGS__)))send)(                \
        GV_SPELL(GV_ARGUMENTS_, __VA_ARGS__));                                 \
  }

GV_METAL_METHODS(GV_DEFINE_METHOD)

#endif  // GALVAN_DRIVERS_METAL_OBJC_H

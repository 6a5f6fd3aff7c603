// Objective-C's exceptions are C++ exceptions, so that each language unwinds through the other.
//
// What is thrown is a pointer to the object, with a std::type_info that names its class. A @catch
// has one too, and the C++ library asks it through its virtual table whether it takes the
// exception. libstdc++ and libc++abi have that function in the same place.
#include <dlfcn.h>
#include <unwind.h>

#include "runtime/runtime.h"

typedef struct type_t {
  const IMP* functions;
  const char* name;
  Class cls;  // Nil takes any object.
} type_t;

typedef struct thrown_t {
  id object;
  type_t type;
} thrown_t;

// The program's own C++ library, or else the system's.
static struct {
  void* (*allocate)(size_t size);
  void (*throw)(void* exception, const type_t* type, void (*destroy)(void* exception));
  void (*rethrow)(void);
  void* (*begin_catch)(void* exception);
  void (*end_catch)(void);
  const type_t* (*current_type)(void);
  _Unwind_Personality_Fn personality;
  IMP (*set_terminate)(IMP handler);
  void (*terminate)(void);
  IMP earlier_handler;
} cxx;

static bool is_never(void) { return false; }
static bool catches(const type_t* self, const type_t* thrown, void** object);

// Two words that precede a virtual table's functions, and then those.
GALVAN_SDK_API IMP objc_ehtype_vtable[];
IMP objc_ehtype_vtable[] = {NULL,          NULL,          (IMP)is_never, (IMP)is_never,
                            (IMP)is_never, (IMP)is_never, (IMP)catches,  (IMP)is_never};

GALVAN_SDK_API type_t OBJC_EHTYPE_id;
type_t OBJC_EHTYPE_id = {objc_ehtype_vtable + 2, "id", Nil};

GALVAN_SDK_API type_t exception_type __asm__("OBJC_EHTYPE_$_NSException");
type_t exception_type = {objc_ehtype_vtable + 2, "NSException", &NSException_class};

static id object_of(const type_t* type) {
  if (!type || type->functions != OBJC_EHTYPE_id.functions) return nil;
  return ((const thrown_t*)((const char*)type - offsetof(thrown_t, type)))->object;
}

static bool catches(const type_t* self, const type_t* thrown, void** object) {
  id exception = object_of(thrown);
  if (!exception || (self->cls && !rt_is(exception, self->cls))) return false;
  *object = exception;
  return true;
}

static _Noreturn void report(id exception) {
  NSString* description = RT_SEND(id, exception, "description");
  id name = rt_is(exception, &NSException_class) ? RT_SEND(id, exception, "name") : nil;
  sdk_stop("nothing caught the exception %s: %s",
           name ? RT_SEND(const char*, name, "UTF8String") : object_getClassName(exception),
           description ? RT_SEND(const char*, description, "UTF8String") : "");
}

static void on_terminate(void) {
  id exception = object_of(cxx.current_type());
  if (exception) report(exception);
  cxx.earlier_handler();
}

static void find(void* library, const char* name, void* place) {
  void* symbol = dlsym(library, name);
  SDK_REQUIRE(symbol, "the C++ library lacks %s, which exceptions need", name);
  memcpy(place, &symbol, sizeof symbol);
}

static void bind_library(void) {
  void* library = RTLD_DEFAULT;
  if (!dlsym(library, "__gxx_personality_v0")) {
    library = dlopen("libstdc++.so.6", RTLD_NOW);
    SDK_REQUIRE(library, "exceptions need a C++ library; install libstdc++6");
  }
  find(library, "__cxa_allocate_exception", &cxx.allocate);
  find(library, "__cxa_throw", &cxx.throw);
  find(library, "__cxa_rethrow", &cxx.rethrow);
  find(library, "__cxa_begin_catch", &cxx.begin_catch);
  find(library, "__cxa_end_catch", &cxx.end_catch);
  find(library, "__cxa_current_exception_type", &cxx.current_type);
  find(library, "__gxx_personality_v0", &cxx.personality);
  find(library, "_ZSt13set_terminatePFvvE", &cxx.set_terminate);
  find(library, "_ZSt9terminatev", &cxx.terminate);
  // A C++ `catch` asks what kind of type_info was thrown. This says that it is the plainest.
  find(library, "_ZTISt9type_info", &objc_ehtype_vtable[1]);
  cxx.earlier_handler = cxx.set_terminate(on_terminate);
}

static void bind_once(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, bind_library);
}

static void destroy_thrown(void* thrown) { objc_release(((thrown_t*)thrown)->object); }

void objc_exception_throw(id exception) {
  SDK_REQUIRE(exception, "nil was thrown");
  bind_once();
  thrown_t* thrown = cxx.allocate(sizeof *thrown);
  *thrown = (thrown_t){
      objc_retain(exception),
      {OBJC_EHTYPE_id.functions, object_getClassName(exception), rt_class_of(exception)}};
  cxx.throw(thrown, &thrown->type, destroy_thrown);
  abort();
}

RT_EXPORT(_Unwind_Reason_Code, __objc_personality_v0, int version, _Unwind_Action actions,
          _Unwind_Exception_Class kind, struct _Unwind_Exception* exception,
          struct _Unwind_Context* context) {
  bind_once();
  return cxx.personality(version, actions, kind, exception, context);
}

// These are reached only after the personality.
RT_EXPORT(id, objc_begin_catch, void* exception) { return cxx.begin_catch(exception); }
RT_EXPORT(void, objc_end_catch, void) { cxx.end_catch(); }
RT_EXPORT(void, objc_exception_rethrow, void) { cxx.rethrow(); }
RT_EXPORT(void, objc_terminate, void) { cxx.terminate(); }

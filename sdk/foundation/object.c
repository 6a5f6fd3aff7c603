// NSObject, exceptions, and Foundation's functions of classes and selectors.
#include "foundation/foundation.h"

NSException* ns_exception_init(NSException* self, NSString* name, NSString* reason,
                               NSDictionary* info) {
  self->name = rt_copy(name);
  self->reason = rt_copy(reason);
  self->user_info = rt_copy(info);
  return self;
}

void ns_raise(NSString* name, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  NSString* reason = ns_string_format(ns_string(""), ns_string(format), arguments);
  va_end(arguments);
  objc_exception_throw(ns_exception_init(ns_temporary(&NSException_class), name, reason, nil));
}

void ns_check_range(NSRange range, NSUInteger size) {
  if (sdk_fits(range.location, range.length, size)) return;
  ns_raise(NSRangeException, "%lu items from index %lu are beyond a length of %lu", range.length,
           range.location, size);
}

// A method that one of our classes lacks may exist on a Mac, so no handler may hide it.
void rt_unrecognized(id receiver, SEL selector) {
  Class cls = rt_class_of(receiver);
  char sign = class_isMetaClass(cls) ? '+' : '-';
  const char* name = class_getName(cls);
  if (cls->data->flags & RT_OURS) {
    if (strncmp(name, "Galvan", strlen("Galvan")) == 0) name += strlen("Galvan");
    sdk_stop("Galvan's SDK does not have the method %c[%s %s]", sign, name, sel_getName(selector));
  }
  ns_raise(NSInvalidArgumentException, "%c[%s %s]: unrecognized selector sent to %p", sign, name,
           sel_getName(selector), receiver);
}

RT_EXPORT(void, objc_enumerationMutation, id collection) {
  ns_raise(NSGenericException, "an %s was changed while it was being enumerated",
           object_getClassName(collection));
}

NSString* ns_describe(id object) {
  return object ? RT_SEND(id, object, "description") : ns_string("(null)");
}

NSString* ns_object_description(id object) {
  return ns_string_taking(sdk_format("<%s: %p>", object_getClassName(object), object));
}

id ns_perform(id self, SEL selector, id first, id second) {
  return ((id(*)(id, SEL, id, id))rt_sender())(self, selector, first, second);
}

id ns_shared(Class cls) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static SDK_LIST(id) instances;
  pthread_mutex_lock(&mutex);
  id found = nil;
  SDK_EACH (instance, instances) {
    if (rt_class_of(*instance) == cls) found = *instance;
  }
  if (!found) {
    SDK_APPEND(instances, found = rt_create(cls));
    rt_header(found)->references = INTPTR_MAX / 2;
  }
  pthread_mutex_unlock(&mutex);
  return found;
}

NSString* NSStringFromClass(Class cls) { return cls ? ns_string(class_getName(cls)) : nil; }

NSString* NSStringFromSelector(SEL selector) {
  return selector ? ns_string(sel_getName(selector)) : nil;
}

Class NSClassFromString(NSString* name) { return objc_getClass(ns_text(name)); }

SEL NSSelectorFromString(NSString* name) { return name ? sel_registerName(ns_text(name)) : NULL; }

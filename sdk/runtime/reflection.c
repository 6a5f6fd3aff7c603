// The parts of <objc/runtime.h> that need no lock.
#include "runtime/runtime.h"

Class objc_lookUpClass(const char* name) { return objc_getClass(name); }

Class objc_allocateClassPair(Class superclass, const char* name, size_t extra_size) {
  if (!superclass || !name || objc_getClass(name)) return Nil;
  struct {
    struct objc_class meta;
    rt_class_data_t meta_data, data;
    struct objc_class cls;
  }* pair = sdk_allocate(sizeof *pair + extra_size);
  pair->data = (rt_class_data_t){.name = sdk_format("%s", name)};
  pair->meta_data = (rt_class_data_t){RT_META, .name = pair->data.name};
  pair->meta = (struct objc_class)RT_CLASS(superclass->isa->isa, superclass->isa, &pair->meta_data);
  pair->cls = (struct objc_class)RT_CLASS(&pair->meta, superclass, &pair->data);
  return &pair->cls;
}

const char* protocol_getName(Protocol* protocol) { return protocol ? protocol->name : "nil"; }

Class object_getClass(id object) { return object ? rt_class_of(object) : Nil; }

const char* object_getClassName(id object) { return class_getName(object_getClass(object)); }

const char* class_getName(Class cls) { return cls ? cls->data->name : "nil"; }

Class class_getSuperclass(Class cls) { return cls ? cls->superclass : Nil; }

BOOL class_isMetaClass(Class cls) { return (BOOL)(cls && cls->data->flags & RT_META); }

size_t class_getInstanceSize(Class cls) { return cls ? rt_state(cls)->size : 0; }

BOOL class_respondsToSelector(Class cls, SEL selector) {
  return (BOOL)(class_getInstanceMethod(cls, selector) != NULL);
}

Method class_getClassMethod(Class cls, SEL selector) {
  return class_getInstanceMethod(object_getClass(cls), selector);
}

SEL method_getName(Method method) { return method ? method->selector : NULL; }

const char* method_getTypeEncoding(Method method) { return method ? method->types : NULL; }

IMP method_getImplementation(Method method) { return method ? method->function : NULL; }

void method_exchangeImplementations(Method first, Method second) {
  if (!first || !second) return;
  method_setImplementation(second, method_setImplementation(first, second->function));
}

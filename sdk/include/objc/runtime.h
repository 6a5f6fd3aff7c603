// Looking at classes, and changing them.
#ifndef GALVAN_SDK_OBJC_RUNTIME_H
#define GALVAN_SDK_OBJC_RUNTIME_H

#include <objc/objc.h>

typedef struct objc_method* Method;

#ifdef __OBJC__
@class Protocol;
#elif defined(GALVAN_SDK_BUILD)
typedef struct Protocol Protocol;
#else
typedef struct objc_object Protocol;
#endif

GALVAN_SDK_API Class objc_getClass(const char* name);
GALVAN_SDK_API Class objc_lookUpClass(const char* name);
GALVAN_SDK_API Class objc_allocateClassPair(Class superclass, const char* name, size_t extra_size);
GALVAN_SDK_API void objc_registerClassPair(Class cls);
GALVAN_SDK_API Protocol* objc_getProtocol(const char* name);
GALVAN_SDK_API const char* protocol_getName(Protocol* protocol);

GALVAN_SDK_API Class object_getClass(id object);
GALVAN_SDK_API const char* object_getClassName(id object);

GALVAN_SDK_API const char* class_getName(Class cls);
GALVAN_SDK_API Class class_getSuperclass(Class cls);
GALVAN_SDK_API BOOL class_isMetaClass(Class cls);
GALVAN_SDK_API size_t class_getInstanceSize(Class cls);
GALVAN_SDK_API BOOL class_respondsToSelector(Class cls, SEL selector);
GALVAN_SDK_API BOOL class_conformsToProtocol(Class cls, Protocol* protocol);
GALVAN_SDK_API Method class_getInstanceMethod(Class cls, SEL selector);
GALVAN_SDK_API Method class_getClassMethod(Class cls, SEL selector);
GALVAN_SDK_API BOOL class_addMethod(Class cls, SEL selector, IMP function, const char* types);

GALVAN_SDK_API SEL method_getName(Method method);
GALVAN_SDK_API const char* method_getTypeEncoding(Method method);
GALVAN_SDK_API IMP method_getImplementation(Method method);
GALVAN_SDK_API IMP method_setImplementation(Method method, IMP function);
GALVAN_SDK_API void method_exchangeImplementations(Method first, Method second);

typedef uintptr_t objc_AssociationPolicy;
enum {
  OBJC_ASSOCIATION_ASSIGN = 0,
  OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
  OBJC_ASSOCIATION_COPY_NONATOMIC = 3,
  OBJC_ASSOCIATION_RETAIN = 0x301,
  OBJC_ASSOCIATION_COPY = 0x303,
};

GALVAN_SDK_API id objc_getAssociatedObject(id object, const void* key);
GALVAN_SDK_API void objc_setAssociatedObject(id object, const void* key, id value,
                                             objc_AssociationPolicy policy);

#endif  // GALVAN_SDK_OBJC_RUNTIME_H

// The part of Foundation that Metal's hosts use.
#ifndef GALVAN_SDK_FOUNDATION_H
#define GALVAN_SDK_FOUNDATION_H

#include <CoreFoundation/CoreFoundation.h>
#include <objc/NSObject.h>

typedef struct NSFastEnumerationState {
  unsigned long state;
#ifdef __OBJC__
  __unsafe_unretained
#endif
      id* itemsPtr;
  unsigned long* mutationsPtr;
  unsigned long extra[5];
} NSFastEnumerationState;

// From api/foundation.api.
#include <galvan_api/foundation.h>

NS_INLINE NSRange NSMakeRange(NSUInteger location, NSUInteger length) {
  NSRange range = {location, length};
  return range;
}

NS_INLINE NSUInteger NSMaxRange(NSRange range) { return range.location + range.length; }

#if defined(__OBJC__) || defined(GALVAN_SDK_BUILD)
GALVAN_SDK_API void NSLog(NSString* format, ...);
GALVAN_SDK_API NSString* NSStringFromClass(Class cls);
GALVAN_SDK_API NSString* NSStringFromSelector(SEL selector);
GALVAN_SDK_API Class NSClassFromString(NSString* name);
GALVAN_SDK_API SEL NSSelectorFromString(NSString* name);
GALVAN_SDK_API NSString* NSTemporaryDirectory(void);
#endif

#ifdef __OBJC__
typedef NSString* NSErrorDomain;
typedef NSString* NSErrorUserInfoKey;
typedef NSString* NSExceptionName;

#if GALVAN_SDK_HAS(objc_arc)
#define CFBridgingRetain(object) ((__bridge_retained CFTypeRef)(object))
#define CFBridgingRelease(object) ((__bridge_transfer id)(CFTypeRef)(object))
#else
#define CFBridgingRetain(object) ((CFTypeRef)[(object)retain])
#define CFBridgingRelease(object) [(id)(object) autorelease]
#endif

#ifdef NS_BLOCK_ASSERTIONS
#define NSAssert(condition, ...) ((void)0)
#else
#define NSAssert(condition, ...) \
  ((condition) ? (void)0 : [NSException raise:NSInternalInconsistencyException format:__VA_ARGS__])
#endif
#define NSAssert1 NSAssert
#define NSAssert2 NSAssert
#define NSAssert3 NSAssert
#define NSCAssert NSAssert
#define NSParameterAssert(condition) NSAssert(condition, @"invalid parameter: %s", #condition)
#define NSCParameterAssert NSParameterAssert
#endif

#endif  // GALVAN_SDK_FOUNDATION_H

// Foundation's numbers and annotations.
#ifndef GALVAN_SDK_NS_OBJC_RUNTIME_H
#define GALVAN_SDK_NS_OBJC_RUNTIME_H

#include <limits.h>
#include <objc/runtime.h>

typedef long NSInteger;
typedef unsigned long NSUInteger;
typedef unsigned short unichar;
typedef double NSTimeInterval;
typedef struct _NSZone NSZone;

#define NSIntegerMax LONG_MAX
#define NSIntegerMin LONG_MIN
#define NSUIntegerMax ULONG_MAX
#define NSNotFound NSIntegerMax

#if defined(__cplusplus)
#define NS_ENUM(type, name) \
  int name##_is_an_enum;    \
  enum name : type
#define NS_OPTIONS(type, name) \
  type name;                   \
  enum : type
#elif defined(__OBJC__)
#define NS_ENUM(type, name) \
  enum name : type name;    \
  enum name : type
#define NS_OPTIONS NS_ENUM
#else
#define NS_ENUM(type, name) \
  type name;                \
  enum
#define NS_OPTIONS NS_ENUM
#endif

#define NS_CLOSED_ENUM NS_ENUM
#define NS_ERROR_ENUM(domain, name) NS_ENUM(NSInteger, name)

#define FOUNDATION_EXPORT GALVAN_SDK_API
#define FOUNDATION_EXTERN GALVAN_SDK_API
#define NS_INLINE static inline
#define NS_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define NS_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_UNAVAILABLE __attribute__((unavailable))
#define NS_NOESCAPE __attribute__((noescape))
#define NS_FORMAT_FUNCTION(format_index, first) \
  __attribute__((format(__NSString__, format_index, first)))
#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel))
#define NS_AVAILABLE(...)
#define NS_TYPED_ENUM
#define NS_REFINED_FOR_SWIFT
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)

#ifdef __OBJC__
#define __unused __attribute__((unused))
#define __nullable _Nullable
#endif

#ifndef ABS
#define ABS(a)                        \
  __extension__({                     \
    __typeof__(a) signed_ = (a);      \
    signed_ < 0 ? -signed_ : signed_; \
  })
#endif
#ifndef MIN
#define MIN(a, b)                        \
  __extension__({                        \
    __typeof__(a) first_ = (a);          \
    __typeof__(b) second_ = (b);         \
    first_ < second_ ? first_ : second_; \
  })
#endif
#ifndef MAX
#define MAX(a, b)                  \
  __extension__({                  \
    __typeof__(a) one_ = (a);      \
    __typeof__(b) other_ = (b);    \
    one_ < other_ ? other_ : one_; \
  })
#endif

#endif  // GALVAN_SDK_NS_OBJC_RUNTIME_H

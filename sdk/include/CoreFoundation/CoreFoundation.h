// The little of Core Foundation and Core Graphics that Metal's hosts name.
#ifndef GALVAN_SDK_CORE_FOUNDATION_H
#define GALVAN_SDK_CORE_FOUNDATION_H

#include <assert.h>
#include <ctype.h>
#include <dispatch/dispatch.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <mach/mach.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/types.h>
#include <unistd.h>

typedef uint8_t UInt8, Boolean;
typedef int8_t SInt8;
typedef uint16_t UInt16;
typedef int16_t SInt16;
typedef uint32_t UInt32;
typedef int32_t SInt32;
typedef unsigned long long UInt64;
typedef long long SInt64;
typedef float Float32;
typedef double Float64;

typedef const void* CFTypeRef;
typedef const struct __CFString* CFStringRef;
typedef struct CGColorSpace* CGColorSpaceRef;
typedef struct __IOSurface* IOSurfaceRef;
typedef long CFIndex;
typedef double CFTimeInterval, CFAbsoluteTime, CGFloat;

typedef struct CGPoint {
  CGFloat x, y;
} CGPoint;

typedef struct CGSize {
  CGFloat width, height;
} CGSize;

typedef struct CGRect {
  CGPoint origin;
  CGSize size;
} CGRect;

static inline CGPoint CGPointMake(CGFloat x, CGFloat y) {
  CGPoint point = {x, y};
  return point;
}

static inline CGSize CGSizeMake(CGFloat width, CGFloat height) {
  CGSize size = {width, height};
  return size;
}

#define CFSTR(text) ((CFStringRef)__builtin___CFStringMakeConstantString("" text ""))

GALVAN_SDK_API CFStringRef __CFStringMakeConstantString(const char* text);
GALVAN_SDK_API CFTypeRef CFRetain(CFTypeRef object);
GALVAN_SDK_API void CFRelease(CFTypeRef object);
GALVAN_SDK_API CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);
GALVAN_SDK_API CFTimeInterval CACurrentMediaTime(void);

#endif  // GALVAN_SDK_CORE_FOUNDATION_H

// What the SDK's headers share. It is no part of Apple's interface.
#ifndef GALVAN_SDK_PRELUDE_H
#define GALVAN_SDK_PRELUDE_H

#include <Availability.h>
#include <TargetConditionals.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define GALVAN_SDK_API extern "C" __attribute__((visibility("default")))
#else
#define GALVAN_SDK_API extern __attribute__((visibility("default")))
#endif

#ifdef __has_feature
#define GALVAN_SDK_HAS(feature) __has_feature(feature)
#else
#define GALVAN_SDK_HAS(feature) 0
#endif

#ifdef __OBJC__
#define GALVAN_SDK_RETAINED __attribute__((ns_returns_retained))
#else
#define GALVAN_SDK_RETAINED
#endif

#if GALVAN_SDK_HAS(objc_arc)
#define GALVAN_SDK_NOT_IN_ARC __attribute__((unavailable("ARC counts references itself")))
#else
#define GALVAN_SDK_NOT_IN_ARC
#endif

// Declares `name` as a block that takes these parameters, or as a pointer where there are no
// blocks.
#ifdef __BLOCKS__
#define GALVAN_SDK_BLOCK(name, ...) void (^name)(__VA_ARGS__)
#else
#define GALVAN_SDK_BLOCK(name, ...) void* name  // NOLINT(bugprone-macro-parentheses)
#endif

#endif  // GALVAN_SDK_PRELUDE_H

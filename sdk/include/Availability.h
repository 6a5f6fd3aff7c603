// The version of macOS that the SDK presents, and annotations that say nothing here.
#ifndef GALVAN_SDK_AVAILABILITY_H
#define GALVAN_SDK_AVAILABILITY_H

#define __MAC_10_15 101500
#define __MAC_11_0 110000
#define __MAC_12_0 120000
#define __MAC_13_0 130000
#define __MAC_14_0 140000
#define __MAC_15_0 150000
#define __MAC_OS_X_VERSION_MIN_REQUIRED __MAC_15_0
#define __MAC_OS_X_VERSION_MAX_ALLOWED __MAC_15_0
#define MAC_OS_X_VERSION_MIN_REQUIRED __MAC_15_0
#define MAC_OS_X_VERSION_MAX_ALLOWED __MAC_15_0

#define API_AVAILABLE(...)
#define API_UNAVAILABLE(...)
#define API_DEPRECATED(...)
#define API_DEPRECATED_WITH_REPLACEMENT(...)

#endif  // GALVAN_SDK_AVAILABILITY_H

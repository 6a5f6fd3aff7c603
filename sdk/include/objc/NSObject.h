// The root class.
#ifndef GALVAN_SDK_OBJC_NS_OBJECT_H
#define GALVAN_SDK_OBJC_NS_OBJECT_H

#include <Foundation/NSObjCRuntime.h>

// From api/objects.api.
#include <galvan_api/objects.h>

#endif  // GALVAN_SDK_OBJC_NS_OBJECT_H

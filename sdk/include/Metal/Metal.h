// Metal's compute interface.
#ifndef GALVAN_SDK_METAL_H
#define GALVAN_SDK_METAL_H

#include <Foundation/Foundation.h>

// From api/. Each needs those before it.
#include <galvan_api/metal_types.h>
//
#include <galvan_api/metal_descriptors.h>
//
#include <galvan_api/metal.h>

typedef uint64_t MTLTimestamp, MTLGPUAddress;

#define MTLCounterDontSample NSUIntegerMax
#define MTLCounterErrorValue UINT64_MAX

NS_INLINE MTLSize MTLSizeMake(NSUInteger width, NSUInteger height, NSUInteger depth) {
  MTLSize size = {width, height, depth};
  return size;
}

NS_INLINE MTLOrigin MTLOriginMake(NSUInteger x, NSUInteger y, NSUInteger z) {
  MTLOrigin origin = {x, y, z};
  return origin;
}

NS_INLINE MTLRegion MTLRegionMake3D(NSUInteger x, NSUInteger y, NSUInteger z, NSUInteger width,
                                    NSUInteger height, NSUInteger depth) {
  MTLRegion region = {{x, y, z}, {width, height, depth}};
  return region;
}

NS_INLINE MTLRegion MTLRegionMake2D(NSUInteger x, NSUInteger y, NSUInteger width,
                                    NSUInteger height) {
  return MTLRegionMake3D(x, y, 0, width, height, 1);
}

NS_INLINE MTLRegion MTLRegionMake1D(NSUInteger x, NSUInteger width) {
  return MTLRegionMake2D(x, 0, width, 1);
}

NS_INLINE MTLTextureSwizzleChannels MTLTextureSwizzleChannelsMake(MTLTextureSwizzle red,
                                                                  MTLTextureSwizzle green,
                                                                  MTLTextureSwizzle blue,
                                                                  MTLTextureSwizzle alpha) {
  MTLTextureSwizzleChannels channels = {red, green, blue, alpha};
  return channels;
}

#define MTLTextureSwizzleChannelsDefault                                      \
  MTLTextureSwizzleChannelsMake(MTLTextureSwizzleRed, MTLTextureSwizzleGreen, \
                                MTLTextureSwizzleBlue, MTLTextureSwizzleAlpha)

#ifdef __OBJC__
typedef __autoreleasing MTLComputePipelineReflection* MTLAutoreleasedComputePipelineReflection;
typedef __autoreleasing MTLArgument* MTLAutoreleasedArgument;
typedef MTLBindingAccess MTLArgumentAccess;

GALVAN_SDK_API GALVAN_SDK_RETAINED id<MTLDevice> MTLCreateSystemDefaultDevice(void);
GALVAN_SDK_API GALVAN_SDK_RETAINED NSArray<id<MTLDevice>>* MTLCopyAllDevices(void);
GALVAN_SDK_API GALVAN_SDK_RETAINED NSArray<id<MTLDevice>>* MTLCopyAllDevicesWithObserver(
    id<NSObject> __strong* observer, void (^handler)(id<MTLDevice>, NSString*));
GALVAN_SDK_API void MTLRemoveDeviceObserver(id<NSObject> observer);
#endif

#endif  // GALVAN_SDK_METAL_H

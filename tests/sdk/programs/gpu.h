// What the programs that call Metal share. Their library is beside them.
#ifndef GALVAN_TESTS_SDK_GPU_H
#define GALVAN_TESTS_SDK_GPU_H

#import <Metal/Metal.h>

#include "check.h"

#define DEVICE MTLCreateSystemDefaultDevice()
#define ONE MTLSizeMake(1, 1, 1)
#define INTS(...) \
  [DEVICE newBufferWithBytes:(int[]){__VA_ARGS__} length:sizeof((int[]){__VA_ARGS__}) options:0]
#define HOLDS(buffer, type, ...) \
  CHECK(memcmp([buffer contents], (type[]) { __VA_ARGS__ }, sizeof((type[]){__VA_ARGS__})) == 0)

static inline id<MTLComputePipelineState> pipeline_of(id<MTLFunction> function) {
  MTLComputePipelineDescriptor* descriptor = [MTLComputePipelineDescriptor new];
  descriptor.computeFunction = function;
  descriptor.supportIndirectCommandBuffers = YES;
  NSError* error = nil;
  id pipeline = [DEVICE newComputePipelineStateWithDescriptor:descriptor
                                                      options:0
                                                   reflection:nil
                                                        error:&error];
  if (!pipeline) NSLog(@"%@", error);
  return pipeline;
}

static inline id<MTLComputePipelineState> pipeline(NSString* name) {
  return pipeline_of([[DEVICE newDefaultLibrary] newFunctionWithName:name]);
}

static inline id<MTLCommandBuffer> new_commands(void) {
  return [[DEVICE newCommandQueue] commandBuffer];
}

static inline void finish(id<MTLCommandBuffer> commands) {
  [commands commit];
  [commands waitUntilCompleted];
  CHECK(commands.status == MTLCommandBufferStatusCompleted && !commands.error);
}

static inline void compute(MTLDispatchType type,
                           void (^encode)(id<MTLComputeCommandEncoder> encoder)) {
  id<MTLCommandBuffer> commands = new_commands();
  id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoderWithDispatchType:type];
  encode(encoder);
  [encoder endEncoding];
  finish(commands);
}

static inline void blit(void (^encode)(id<MTLBlitCommandEncoder> encoder)) {
  id<MTLCommandBuffer> commands = new_commands();
  id<MTLBlitCommandEncoder> encoder = [commands blitCommandEncoder];
  encode(encoder);
  [encoder endEncoding];
  finish(commands);
}

static inline void launch(id<MTLComputeCommandEncoder> encoder, NSString* name, NSArray* buffers,
                          NSUInteger threads) {
  [encoder setComputePipelineState:pipeline(name)];
  for (NSUInteger i = 0; i < buffers.count; i++) [encoder setBuffer:buffers[i] offset:0 atIndex:i];
  [encoder dispatchThreads:MTLSizeMake(threads, 1, 1) threadsPerThreadgroup:MTLSizeMake(4, 1, 1)];
}

static inline void append(id<MTLCommandBuffer> commands, id<MTLBuffer> x, int digit) {
  id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
  [encoder setBytes:&digit length:sizeof digit atIndex:1];
  launch(encoder, @"append", @[ x ], 1);
  [encoder endEncoding];
}

static inline id<MTLTexture> new_texture(NSUInteger width, NSUInteger height, MTLTextureUsage usage,
                                         const float* texels) {
  MTLTextureDescriptor* descriptor =
      [MTLTextureDescriptor texture2DDescriptorWithPixelFormat:MTLPixelFormatR32Float
                                                         width:width
                                                        height:height
                                                     mipmapped:YES];
  descriptor.usage = usage;
  id<MTLTexture> texture = [DEVICE newTextureWithDescriptor:descriptor];
  if (texels)
    [texture replaceRegion:MTLRegionMake2D(0, 0, width, height)
               mipmapLevel:0
                 withBytes:texels
               bytesPerRow:4 * width];
  return texture;
}

static inline id<MTLSamplerState> new_linear_sampler(void) {
  MTLSamplerDescriptor* descriptor = [MTLSamplerDescriptor new];
  descriptor.minFilter = descriptor.magFilter = MTLSamplerMinMagFilterLinear;
  descriptor.supportArgumentBuffers = YES;
  return [DEVICE newSamplerStateWithDescriptor:descriptor];
}

// Runs `gather` on 2 and 3, a factor of 10 and a picture of 0.5.
static inline void gather(id<MTLArgumentEncoder> arguments, id<MTLBuffer> input,
                          void (^declare)(id<MTLComputeCommandEncoder> encoder)) {
  id<MTLBuffer> table = [DEVICE newBufferWithLength:256 + arguments.encodedLength options:0],
                out = INTS(0);
  id<MTLTexture> picture = new_texture(2, 1, MTLTextureUsageShaderRead, (float[]){0, 1});
  id<MTLSamplerState> sampler = new_linear_sampler();
  memcpy(input.contents, (int[]){2, 3}, 8);
  [arguments setArgumentBuffer:table offset:256];
  [arguments setBuffer:input offset:0 atIndex:3];
  [arguments setBuffer:input offset:4 atIndex:4];
  ((float*)[arguments constantDataAtIndex:7])[1] = 10;
  [arguments setTexture:picture atIndex:9];
  [arguments setSamplerState:sampler atIndex:10];
  compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    declare(encoder);
    [encoder useResource:picture usage:MTLResourceUsageRead];
    [encoder setBuffer:table offset:256 atIndex:0];
    [encoder setBuffer:out offset:0 atIndex:1];
    launch(encoder, @"gather", @[], 1);
  });
  HOLDS(out, float, 32.5f);
  CHECK(sampler.device && input.length);
}

static inline id<MTLArgumentEncoder> gather_encoder(void) {
  return [[[DEVICE newDefaultLibrary] newFunctionWithName:@"gather"]
      newArgumentEncoderWithBufferIndex:0];
}

#endif  // GALVAN_TESTS_SDK_GPU_H

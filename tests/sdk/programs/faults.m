// Misuse, and faults in kernels. The comment before each case has words that its message must have.
#include "gpu.h"

#define ENCODER id<MTLComputeCommandEncoder> encoder = [new_commands() computeCommandEncoder]

// stops: does not have the method -[MTLCommandBuffer accelerationStructureCommandEncoder]
CASE(lacking_method) { [new_commands() accelerationStructureCommandEncoder]; }

// stops: nothing caught the exception NSRangeException
CASE(uncaught_exception) { (void)@[][1]; }

// stops: by that queue's own work
CASE(sync_on_own_queue) {
  dispatch_queue_t queue = dispatch_queue_create("own", NULL);
  dispatch_sync(queue, ^{
    dispatch_sync(queue, ^{
                  });
  });
}

// stops: on the main queue by the main thread
CASE(sync_on_main_queue) {
  dispatch_sync(dispatch_get_main_queue(), ^{
                });
}

// stops: an exception left the work of a dispatch queue
CASE(exception_through_sync) {
  @try {
    dispatch_sync(dispatch_queue_create("own", NULL), ^{
      (void)@[][1];
    });
  } @catch (id exception) {
  }
}

// stops: bytes that are not UTF-8
CASE(broken_text) { [[NSString stringWithFormat:@"%s", "a\xff"] characterAtIndex:0]; }

// stops: argument 'tile'
// stops: needs setThreadgroupMemoryLength
CASE(no_threadgroup_memory) {
  ENCODER;
  launch(encoder, @"reverse", @[ INTS(1, 2, 3, 4) ], 4);
}

// stops: commit: the command buffer has already been committed
CASE(commit_twice) {
  id<MTLCommandBuffer> commands = new_commands();
  [commands commit];
  [commands commit];
}

// stops: addCompletedHandler: the command buffer has already been committed
CASE(late_handler) {
  id<MTLCommandBuffer> commands = new_commands();
  [commands commit];
  [commands addCompletedHandler:^(id<MTLCommandBuffer> own){
  }];
}

// stops: must be committed before it is waited for
CASE(wait_before_commit) { [new_commands() waitUntilCompleted]; }

// stops: commit: the command buffer has an encoder that has not had endEncoding
CASE(commit_while_encoding) {
  id<MTLCommandBuffer> commands = new_commands();
  id encoder = [commands blitCommandEncoder];
  [commands commit];
  [encoder endEncoding];
}

// stops: released without endEncoding
CASE(never_ended) { [new_commands() computeCommandEncoder]; }

// stops: used after its endEncoding
CASE(used_after_end) {
  ENCODER;
  [encoder endEncoding];
  [encoder setBuffer:nil offset:0 atIndex:0];
}

// stops: needs setComputePipelineState
CASE(no_pipeline) {
  ENCODER;
  [encoder dispatchThreads:ONE threadsPerThreadgroup:ONE];
}

// stops: kernel 'add': argument 'amount' ('constant int&', buffer 1) has nothing bound to it
CASE(unbound_reference) {
  ENCODER;
  launch(encoder, @"add", @[ INTS(0) ], 1);
}

// stops: argument 'to' ('device int*', buffer 1) has nothing bound to it
CASE(unbound_pointer) {
  ENCODER;
  launch(encoder, @"copy", @[ INTS(0) ], 1);
}

// stops: argument 'amount' has 2 bytes
CASE(short_bytes) {
  ENCODER;
  [encoder setBytes:"1" length:2 atIndex:1];
  launch(encoder, @"add", @[ INTS(0) ], 1);
}

// stops: 0 bytes at offset 8 are beyond the buffer's length of 4
CASE(offset_past_the_end) {
  ENCODER;
  [encoder setBuffer:INTS(0) offset:8 atIndex:0];
}

// stops: the buffer index 31 is not below 31
CASE(index_too_high) {
  ENCODER;
  [encoder setBuffer:INTS(0) offset:0 atIndex:31];
}

// stops: 20 is not a multiple of 16
CASE(odd_threadgroup_memory) {
  ENCODER;
  [encoder setThreadgroupMemoryLength:20 atIndex:0];
}

// stops: a threadgroup of 64 x 32 x 1 must have from 1 to 1024 threads
CASE(group_too_large) {
  ENCODER;
  launch(encoder, @"count", @[ INTS(0) ], 1);
  [encoder dispatchThreadgroups:ONE threadsPerThreadgroup:MTLSizeMake(64, 32, 1)];
}

// stops: argument 'out'
// stops: needs MTLTextureUsageShaderWrite
CASE(texture_not_writable) {
  ENCODER;
  for (int i = 0; i < 2; i++)
    [encoder setTexture:new_texture(1, 1, MTLTextureUsageShaderRead, NULL) atIndex:i];
  [encoder setSamplerState:new_linear_sampler() atIndex:0];
  launch(encoder, @"shade", @[], 1);
}

// stops: 8 bytes at offset 0 are beyond the buffer's length of 4
CASE(copy_too_long) {
  blit(^(id<MTLBlitCommandEncoder> encoder) {
    [encoder copyFromBuffer:INTS(1, 2) sourceOffset:0 toBuffer:INTS(0) destinationOffset:0 size:8];
  });
}

// stops: storage mode is not managed
CASE(not_managed) { [INTS(0) didModifyRange:NSMakeRange(0, 4)]; }

static void ignore_errors(MTLDispatchType type,
                          void (^encode)(id<MTLComputeCommandEncoder> encoder)) {
  id<MTLCommandBuffer> commands = new_commands();
  id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoderWithDispatchType:type];
  encode(encoder);
  [encoder endEncoding];
  [commands commit];
}

// finds: data race at offset 0 of 'from': a dispatch of 'count' writes it, with no barrier between
CASE(read_after_write) {
  id<MTLBuffer> x = INTS(0);
  ignore_errors(MTLDispatchTypeConcurrent, ^(id<MTLComputeCommandEncoder> encoder) {
    launch(encoder, @"count", @[ x ], 1);
    launch(encoder, @"count", @[ INTS(0) ], 1);
    launch(encoder, @"copy", @[ x, INTS(0) ], 1);
  });
}

// finds: of 'x': a dispatch of 'copy' reads it
CASE(write_after_read) {
  id<MTLBuffer> x = INTS(0);
  ignore_errors(MTLDispatchTypeConcurrent, ^(id<MTLComputeCommandEncoder> encoder) {
    launch(encoder, @"copy", @[ x, INTS(0) ], 1);
    launch(encoder, @"count", @[ x ], 1);
  });
}

// finds: out-of-bounds write of 4 bytes at offset 4 of 'to'
CASE(stray_write) {
  ignore_errors(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    launch(encoder, @"copy", @[ INTS(1, 2), INTS(0) ], 2);
  });
}

// fails: a command buffer failed
CASE(failure_stops_nothing_else) {
  id<MTLCommandQueue> queue = [DEVICE newCommandQueue];
  id<MTLCommandBuffer> failing = [queue commandBuffer], next = [queue commandBuffer];
  id<MTLSharedEvent> event = [DEVICE newSharedEvent];
  id<MTLBuffer> x = INTS(0);
  id<MTLComputeCommandEncoder> encoder = [failing computeCommandEncoder];
  launch(encoder, @"fail", @[ x ], 1);
  [encoder endEncoding];
  [failing encodeSignalEvent:event value:1];
  [failing commit];
  [next encodeWaitForEvent:event value:1];
  append(next, x, 4);
  finish(next);
  HOLDS(x, int, 4);
  CHECK(failing.status == MTLCommandBufferStatusError &&
        failing.error.domain == MTLCommandBufferErrorDomain);
}

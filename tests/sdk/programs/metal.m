// Metal's compute interface, used rightly.
#include "gpu.h"

CASE(device) {
  id<MTLDevice> device = DEVICE;
  CHECK(MTLCopyAllDevices()[0] == device && [device conformsToProtocol:@protocol(MTLDevice)]);
  CHECK([device supportsFamily:MTLGPUFamilyApple7] && ![device supportsFamily:MTLGPUFamilyApple9]);
  CHECK(device.maxThreadsPerThreadgroup.depth == 1024 &&
        device.maxThreadgroupMemoryLength >= 32768);
  CHECK(![device newBufferWithLength:device.maxBufferLength + 1 options:0] && !device.lowPower);
  CHECK([device respondsToSelector:@selector(newFence)] &&
        ![device respondsToSelector:@selector(newMTL4CommandQueue)]);
}

CASE(libraries) {
  NSError* error = nil;
  NSString* bad = @"kernel void k() {}\nvoid unused() { nothing(); }";
  CHECK(![DEVICE newLibraryWithSource:bad options:nil error:&error]);
  CHECK(error.domain == MTLLibraryErrorDomain && error.code == MTLLibraryErrorCompileFailure);
  CHECK([error.localizedDescription containsString:@"program_source:2:"]);
  CHECK(![DEVICE newLibraryWithURL:[NSURL fileURLWithPath:@"absent"] error:&error] &&
        error.code == MTLLibraryErrorFileNotFound);
  CHECK(![DEVICE newLibraryWithData:dispatch_data_create("kernel void k() {}", 18, nil, nil)
                              error:&error]);

  MTLCompileOptions* options = [MTLCompileOptions new];
  options.preprocessorMacros = @{@"A" : @3, @"B" : @"(2 + 2)"};
  dispatch_semaphore_t done = dispatch_semaphore_create(0);
  __block id<MTLComputePipelineState> made;
  [DEVICE newLibraryWithSource:@"kernel void k(device int* x) { *x = A * B; }"
                       options:options
             completionHandler:^(id<MTLLibrary> library, NSError* none) {
               CHECK(!none && ![library newFunctionWithName:@"absent"]);
               SAME(library.functionNames, @[ @"k" ]);
               [DEVICE newComputePipelineStateWithFunction:[library newFunctionWithName:@"k"]
                                         completionHandler:^(id<MTLComputePipelineState> state,
                                                             NSError* failure) {
                                           made = failure ? nil : state;
                                           dispatch_semaphore_signal(done);
                                         }];
             }];
  dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
  id<MTLBuffer> x = INTS(0);
  compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    [encoder setComputePipelineState:made];
    [encoder setBuffer:x offset:0 atIndex:0];
    [encoder dispatchThreadgroups:ONE threadsPerThreadgroup:ONE];
  });
  HOLDS(x, int, 12);
}

CASE(a_kernel_can_go_back_from_its_offset) {
  id<MTLBuffer> x = INTS(1, 2, 3);
  compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    [encoder setComputePipelineState:pipeline(@"look_back")];
    [encoder setBuffer:x offset:8 atIndex:0];
    [encoder dispatchThreadgroups:ONE threadsPerThreadgroup:ONE];
  });
  HOLDS(x, int, 1, 1, 3);
}

// One constant has no value, one value has no constant, and unused parameters have nothing bound.
CASE(function_constants) {
  id<MTLLibrary> library = [DEVICE newDefaultLibrary];
  MTLFunctionConstant* shift =
      [library newFunctionWithName:@"special"].functionConstantsDictionary[@"shift"];
  CHECK(shift.index == 1 && shift.type == MTLDataTypeInt2 && shift.required);
  CHECK([library newFunctionWithName:@"add"].functionConstantsDictionary.count == 0);
  MTLFunctionConstantValues* values = [MTLFunctionConstantValues new];
  [values setConstantValue:&(float){-0.1f} type:MTLDataTypeFloat atIndex:0];
  [values setConstantValue:(int[]){-5, 2} type:MTLDataTypeInt2 withName:@"shift"];
  [values setConstantValue:&(int){1} type:MTLDataTypeInt atIndex:99];
  id<MTLFunction> function = [library newFunctionWithName:@"special"
                                           constantValues:values
                                                    error:NULL];
  id<MTLBuffer> x = INTS(0, 0, 0);
  compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    [encoder setComputePipelineState:pipeline_of(function)];
    [encoder setBuffer:x offset:0 atIndex:0];
    [encoder dispatchThreadgroups:ONE threadsPerThreadgroup:ONE];
  });
  HOLDS(x, float, -0.1f, -7, 0);
  NSError* error = nil;
  [values setConstantValue:&(int){1} type:MTLDataTypeInt atIndex:0];
  CHECK(![library newFunctionWithName:@"special" constantValues:values error:&error]);
  CHECK([error.localizedDescription containsString:@"'scale'"]);
}

CASE(reflection) {
  MTLComputePipelineReflection* reflection = nil;
  id<MTLFunction> function = [[DEVICE newDefaultLibrary] newFunctionWithName:@"gather"];
  CHECK([DEVICE newComputePipelineStateWithFunction:function
                                            options:MTLPipelineOptionBufferTypeInfo
                                         reflection:&reflection
                                              error:NULL]);
  id<MTLBufferBinding> table = (id)reflection.bindings[0], out = (id)reflection.bindings[1];
  CHECK(table.bufferDataSize == 48 && table.access == MTLBindingAccessReadOnly && table.used);
  CHECK(out.index == 1 && out.bufferDataType == MTLDataTypeFloat &&
        out.access == MTLBindingAccessReadWrite);
  MTLStructMember* factor = [table.bufferStructType memberByName:@"factor"];
  CHECK(factor.offset == 16 && factor.argumentIndex == 7 && factor.dataType == MTLDataTypeFloat4);
  CHECK(table.bufferStructType.members[0].arrayType.arrayLength == 2);
  id<MTLTextureBinding> written = (id)pipeline(@"shade").reflection.bindings[1];
  CHECK(written.textureType == MTLTextureType2D && written.access == MTLBindingAccessWriteOnly);
}

CASE(binding) {
  id<MTLBuffer> x = INTS(1, 2, 3, 4, 5, 6), grid = INTS(0, 1, 1, 1);
  compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    [encoder setBytes:(long[]){10, 0} length:16 atIndex:1];
    launch(encoder, @"add", @[ x ], 5);
    [encoder setBufferOffset:16 atIndex:0];
    [encoder dispatchThreadgroupsWithIndirectBuffer:grid
                               indirectBufferOffset:4
                              threadsPerThreadgroup:MTLSizeMake(2, 1, 1)];
    [encoder dispatchThreadgroups:MTLSizeMake(0, 0, 0) threadsPerThreadgroup:MTLSizeMake(0, 0, 0)];
    [encoder setThreadgroupMemoryLength:16 atIndex:0];
    launch(encoder, @"reverse", @[ x ], 4);
    [encoder setBytes:(int[]){0} length:4 atIndex:0];
    launch(encoder, @"append", @[], 1);
  });
  HOLDS(x, int, 14, 13, 12, 11, 25, 16);
}

CASE(concurrent_dispatches) {
  id<MTLBuffer> a = INTS(1, 2), b = INTS(0, 0), c = INTS(0, 0), total = INTS(0);
  compute(MTLDispatchTypeConcurrent, ^(id<MTLComputeCommandEncoder> encoder) {
    launch(encoder, @"copy", @[ a, b ], 2);
    launch(encoder, @"copy", @[ a, b ], 2);
    for (int i = 0; i < 3; i++) launch(encoder, @"count", @[ total ], 4);
    [encoder memoryBarrierWithScope:MTLBarrierScopeBuffers];
    launch(encoder, @"copy", @[ b, c ], 2);
  });
  HOLDS(c, int, 1, 2);
  HOLDS(total, int, 12);
}

CASE(buffers) {
  for (int round = 0; round < 2; round++) {
    int* own = aligned_alloc(vm_page_size, vm_page_size);
    memcpy(own, (int[]){1, 2, 3, 4, 5, 6, 7, 8}, 32);
    dispatch_semaphore_t returned = dispatch_semaphore_create(0);
    @autoreleasepool {
      id<MTLBuffer> lent = [DEVICE newBufferWithBytesNoCopy:own
                                                     length:vm_page_size
                                                    options:0
                                                deallocator:^(void* bytes, NSUInteger length) {
                                                  CHECK(bytes == own && length == vm_page_size);
                                                  dispatch_semaphore_signal(returned);
                                                }];
      id<MTLBuffer> hidden = [DEVICE newBufferWithLength:16 options:MTLResourceStorageModePrivate];
      CHECK(!hidden.contents && hidden.storageMode == MTLStorageModePrivate);
      blit(^(id<MTLBlitCommandEncoder> encoder) {
        [encoder copyFromBuffer:hidden sourceOffset:0 toBuffer:lent destinationOffset:28 size:4];
        [encoder fillBuffer:hidden range:NSMakeRange(0, 16) value:0xff];
        [encoder copyFromBuffer:lent sourceOffset:4 toBuffer:hidden destinationOffset:4 size:8];
        [encoder copyFromBuffer:hidden sourceOffset:0 toBuffer:lent destinationOffset:12 size:16];
      });
      compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
        launch(encoder, @"count", @[ lent ], 4);
      });
      HOLDS(lent, int, 5, 2, 3, -1, 2, 3, -1, 0);
    }
    dispatch_semaphore_wait(returned, DISPATCH_TIME_FOREVER);
    free(own);
  }
}

CASE(heaps) {
  MTLHeapDescriptor* descriptor = [MTLHeapDescriptor new];
  descriptor.size = 1024;
  descriptor.storageMode = MTLStorageModeShared;
  id<MTLHeap> heap = [DEVICE newHeapWithDescriptor:descriptor];
  id<MTLBuffer> first = [heap newBufferWithLength:1000 options:0];
  CHECK(first.heap == heap && heap.usedSize == 1024 && ![heap newBufferWithLength:1 options:0]);
  [first makeAliasable];
  gather(gather_encoder(), [heap newBufferWithLength:8 options:0],
         ^(id<MTLComputeCommandEncoder> encoder) {
           [encoder useHeap:heap];
         });

  descriptor.type = MTLHeapTypePlacement;
  id<MTLHeap> placed = [DEVICE newHeapWithDescriptor:descriptor];
  id<MTLBuffer> whole = [placed newBufferWithLength:1024 options:0 offset:0],
                part = [placed newBufferWithLength:4 options:0 offset:256];
  compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    launch(encoder, @"count", @[ part ], 4);
  });
  CHECK(((int*)whole.contents)[64] == 4 && part.gpuAddress == whole.gpuAddress + 256);
}

CASE(argument_buffers) {
  id<MTLBuffer> input = INTS(0, 0);
  gather(gather_encoder(), input, ^(id<MTLComputeCommandEncoder> encoder) {
    [encoder useResource:input usage:MTLResourceUsageRead];
  });
  NSMutableArray* described = [NSMutableArray array];
  const NSUInteger members[][3] = {{MTLDataTypePointer, 3, 2},
                                   {MTLDataTypeFloat4, 7, 0},
                                   {MTLDataTypeTexture, 9, 0},
                                   {MTLDataTypeSampler, 10, 0}};
  for (int i = 0; i < 4; i++) {
    MTLArgumentDescriptor* member = [MTLArgumentDescriptor argumentDescriptor];
    member.dataType = members[i][0];
    member.index = members[i][1];
    member.arrayLength = members[i][2];
    [described addObject:member];
  }
  gather([DEVICE newArgumentEncoderWithArguments:described], input,
         ^(id<MTLComputeCommandEncoder> encoder) {
           [encoder setBuffer:input offset:0 atIndex:30];
         });
}

CASE(residency_sets) {
  id<MTLResidencySet> set = [DEVICE newResidencySetWithDescriptor:[MTLResidencySetDescriptor new]
                                                            error:NULL];
  id<MTLBuffer> input = INTS(7), other = INTS(0), out = INTS(0);
  [set addAllocation:input];
  [set addAllocation:other];
  [set removeAllocation:other];
  [set commit];
  CHECK(set.allocationCount == 1 && [set containsAllocation:input] && set.allocatedSize >= 4);
  id<MTLCommandQueue> queue = [DEVICE newCommandQueue];
  [queue addResidencySet:set];
  NSString* source =
      @"struct T { device int* p; }; kernel void k(constant T& t, device int* o) { *o = *t.p; }";
  id<MTLCommandBuffer> commands = [queue commandBuffer];
  id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
  [encoder setComputePipelineState:pipeline_of([[DEVICE newLibraryWithSource:source
                                                                     options:nil
                                                                       error:NULL]
                                       newFunctionWithName:@"k"])];
  [encoder setBytes:&(uint64_t){input.gpuAddress} length:8 atIndex:0];
  [encoder setBuffer:out offset:0 atIndex:1];
  [encoder dispatchThreads:ONE threadsPerThreadgroup:ONE];
  [encoder endEncoding];
  finish(commands);
  HOLDS(out, int, 7);
}

CASE(textures) {
  id<MTLTexture> in = new_texture(2, 1, MTLTextureUsageShaderRead, (float[]){0, 8});
  id<MTLTexture> out = new_texture(4, 2, MTLTextureUsageUnknown, NULL),
                 copy = new_texture(2, 1, 0, NULL);
  compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    [encoder setComputePipelineState:pipeline(@"shade")];
    [encoder setTexture:in atIndex:0];
    [encoder setTexture:out atIndex:1];
    [encoder setSamplerState:new_linear_sampler() atIndex:0];
    [encoder dispatchThreads:MTLSizeMake(4, 2, 1) threadsPerThreadgroup:MTLSizeMake(2, 2, 1)];
  });
  id<MTLBuffer> rows = [DEVICE newBufferWithLength:32 options:0];
  blit(^(id<MTLBlitCommandEncoder> encoder) {
    [encoder generateMipmapsForTexture:out];
    [encoder copyFromTexture:out toTexture:copy];
    [encoder copyFromTexture:out
                     sourceSlice:0
                     sourceLevel:0
                    sourceOrigin:MTLOriginMake(1, 0, 0)
                      sourceSize:MTLSizeMake(3, 2, 1)
                        toBuffer:rows
               destinationOffset:0
          destinationBytesPerRow:16
        destinationBytesPerImage:0];
  });
  HOLDS(rows, float, 2, 6, 8, 0, 2, 6, 8, 0);
  [copy getBytes:rows.contents bytesPerRow:8 fromRegion:MTLRegionMake1D(0, 2) mipmapLevel:0];
  id<MTLTexture> top = [out newTextureViewWithPixelFormat:MTLPixelFormatR32Uint
                                              textureType:MTLTextureType2D
                                                   levels:NSMakeRange(2, 1)
                                                   slices:NSMakeRange(0, 1)];
  [top getBytes:(float*)rows.contents + 2
      bytesPerRow:4
       fromRegion:MTLRegionMake1D(0, 1)
      mipmapLevel:0];
  HOLDS(rows, float, 1, 7, 4);
  CHECK(out.mipmapLevelCount == 3 && top.width == 1 && top.parentTexture == out &&
        top.parentRelativeLevel == 2);
}

CASE(order_of_enqueueing) {
  id<MTLCommandQueue> queue = [DEVICE newCommandQueue];
  id<MTLBuffer> x = INTS(0);
  NSMutableArray<id<MTLCommandBuffer>>* all = [NSMutableArray array];
  NSMutableString *scheduled = [NSMutableString string], *handled = [NSMutableString string];
  for (int i = 0; i < 6; i++) {
    [all addObject:[queue commandBufferWithUnretainedReferences]];
    [all[i] enqueue];
    [all[i] addScheduledHandler:^(id<MTLCommandBuffer> own) {
      [scheduled appendFormat:@"%d", own == all[i] ? i + 1 : 0];
    }];
    [all[i] addCompletedHandler:^(id<MTLCommandBuffer> own) {
      [handled appendFormat:@"%d", own.error || (int)scheduled.length <= i ? 0 : i + 1];
    }];
  }
  dispatch_apply(5, DISPATCH_APPLY_AUTO, ^(size_t turn) {
    append(all[5 - turn], x, 6 - (int)turn);
    [all[5 - turn] commit];
  });
  CHECK(all[0].status == MTLCommandBufferStatusEnqueued &&
        all[1].status == MTLCommandBufferStatusCommitted);
  append(all[0], x, 1);
  [all[0] commit];
  [all[5] waitUntilCompleted];
  HOLDS(x, int, 123456);
  SAME(scheduled, @"123456");
  SAME(handled, @"123456");
  CHECK(all[0].GPUStartTime > 0 && all[0].GPUStartTime <= all[0].GPUEndTime &&
        all[0].GPUEndTime <= all[5].GPUStartTime);
}

CASE(events) {
  id<MTLSharedEvent> event = [DEVICE newSharedEvent];
  id<MTLBuffer> x = INTS(0);
  id<MTLCommandBuffer> first = new_commands(), second = new_commands();
  [second encodeWaitForEvent:event value:1];
  append(second, x, 2);
  [second encodeSignalEvent:event value:2];
  [second encodeWaitForEvent:event value:5];
  append(second, x, 3);
  [second encodeSignalEvent:event value:3];
  [second commit];
  CHECK(![event waitUntilSignaledValue:1 timeoutMS:1]);
  [event notifyListener:[MTLSharedEventListener new]
                atValue:2
                  block:^(id<MTLSharedEvent> own, uint64_t value) {
                    HOLDS(x, int, 12);
                    own.signaledValue = value + 3;
                  }];
  append(first, x, 1);
  [first encodeSignalEvent:event value:1];
  finish(first);
  [second waitUntilCompleted];
  HOLDS(x, int, 123);
  CHECK(event.signaledValue == 5);
}

CASE(indirect_commands) {
  MTLIndirectCommandBufferDescriptor* descriptor = [MTLIndirectCommandBufferDescriptor new];
  descriptor.commandTypes = MTLIndirectCommandTypeConcurrentDispatch;
  descriptor.maxKernelBufferBindCount = 2;
  id<MTLIndirectCommandBuffer> list = [DEVICE newIndirectCommandBufferWithDescriptor:descriptor
                                                                     maxCommandCount:4
                                                                             options:0];
  id<MTLBuffer> x = INTS(0), digits = INTS(1, 2, 3);
  for (NSUInteger i = 0; i < 2; i++) {
    id<MTLIndirectComputeCommand> command = [list indirectComputeCommandAtIndex:i];
    [command setComputePipelineState:pipeline(@"append")];
    [command setKernelBuffer:x offset:0 atIndex:0];
    [command setKernelBuffer:digits offset:4 * i atIndex:1];
    [command concurrentDispatchThreadgroups:ONE threadsPerThreadgroup:ONE];
    [command setBarrier];
  }
  for (int round = 0; round < 3; round++) {
    compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
      [encoder executeCommandsInBuffer:list withRange:NSMakeRange(0, 4)];
      if (round == 2)
        [[list indirectComputeCommandAtIndex:0] setKernelBuffer:digits offset:8 atIndex:1];
    });
  }
  blit(^(id<MTLBlitCommandEncoder> encoder) {
    [encoder copyIndirectCommandBuffer:list
                           sourceRange:NSMakeRange(0, 1)
                           destination:list
                      destinationIndex:3];
    [encoder resetCommandsInBuffer:list withRange:NSMakeRange(0, 1)];
  });
  compute(MTLDispatchTypeSerial, ^(id<MTLComputeCommandEncoder> encoder) {
    [encoder executeCommandsInBuffer:list withRange:NSMakeRange(0, 4)];
  });
  HOLDS(x, int, 12123223);
}

CASE(timestamps) {
  MTLCounterSampleBufferDescriptor* descriptor = [MTLCounterSampleBufferDescriptor new];
  descriptor.counterSet = DEVICE.counterSets[0];
  descriptor.sampleCount = 2;
  id<MTLCounterSampleBuffer> samples = [DEVICE newCounterSampleBufferWithDescriptor:descriptor
                                                                              error:NULL];
  MTLComputePassDescriptor* pass = [MTLComputePassDescriptor computePassDescriptor];
  pass.sampleBufferAttachments[0].sampleBuffer = samples;
  pass.sampleBufferAttachments[0].startOfEncoderSampleIndex = 0;
  pass.sampleBufferAttachments[0].endOfEncoderSampleIndex = 1;
  MTLTimestamp host, before, after;
  [DEVICE sampleTimestamps:&host gpuTimestamp:&before];
  id<MTLCommandBuffer> commands = new_commands();
  id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoderWithDescriptor:pass];
  launch(encoder, @"count", @[ INTS(0) ], 4);
  [encoder endEncoding];
  finish(commands);
  [DEVICE sampleTimestamps:&host gpuTimestamp:&after];
  const MTLCounterResultTimestamp* times = [samples resolveCounterRange:NSMakeRange(0, 2)].bytes;
  CHECK(before < times[0].timestamp && times[0].timestamp < times[1].timestamp &&
        times[1].timestamp < after);
}

CASE(logs) {
  MTLCommandQueueDescriptor* descriptor = [MTLCommandQueueDescriptor new];
  descriptor.logState = [DEVICE newLogStateWithDescriptor:[MTLLogStateDescriptor new] error:NULL];
  __block NSString* heard;
  [descriptor.logState addLogHandler:^(NSString* subsystem, NSString* category, MTLLogLevel level,
                                       NSString* message) {
    heard = message;
  }];
  id<MTLCommandBuffer> commands = [[DEVICE newCommandQueueWithDescriptor:descriptor] commandBuffer];
  id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
  launch(encoder, @"speak", @[ INTS(7) ], 1);
  [encoder endEncoding];
  finish(commands);
  SAME(heard, @"number 7");
}

static size_t resident_pages(void) {
  NSString* numbers = [NSString stringWithContentsOfFile:@"/proc/self/statm"
                                                encoding:NSUTF8StringEncoding
                                                   error:NULL];
  return (size_t)[numbers componentsSeparatedByString:@" "][1].integerValue;
}

CASE(a_million_dispatches_need_no_more_memory) {
  id<MTLCommandQueue> queue = [DEVICE newCommandQueueWithMaxCommandBufferCount:2];
  id<MTLComputePipelineState> count = pipeline(@"count");
  id<MTLBuffer> total = INTS(0);
  size_t early = 0;
  for (int round = 0; round < 20000; round++) {
    @autoreleasepool {
      id<MTLCommandBuffer> commands = [queue commandBuffer];
      id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
      [encoder setComputePipelineState:count];
      [encoder setBuffer:total offset:0 atIndex:0];
      for (int i = 0; i < 50; i++) [encoder dispatchThreads:ONE threadsPerThreadgroup:ONE];
      [encoder endEncoding];
      [commands addCompletedHandler:^(id<MTLCommandBuffer> own) {
        CHECK(own.commandQueue == queue);
      }];
      [commands commit];
      if (round == 2000) early = resident_pages();
    }
  }
  finish([queue commandBuffer]);
  HOLDS(total, int, 1000000);
  CHECK(resident_pages() < early + (1 << 20) / vm_page_size);
}

CASE(a_command_buffer_retains_what_was_bound) {
  id<MTLCommandBuffer> commands = new_commands();
  __weak id<MTLBuffer> weak;
  @autoreleasepool {
    id<MTLBuffer> x = INTS(1);
    append(commands, weak = x, 2);
  }
  id<MTLBuffer> x = weak;
  CHECK(x);
  finish(commands);
  HOLDS(x, int, 12);
}

CASE(a_handler_delays_no_other_work) {
  id<MTLCommandQueue> queue = [DEVICE newCommandQueue];
  id<MTLSharedEvent> event = [DEVICE newSharedEvent];
  id<MTLCommandBuffer> first = [queue commandBuffer], second = [queue commandBuffer];
  [first encodeWaitForEvent:event value:1];
  [first addCompletedHandler:^(id<MTLCommandBuffer> own) {
    CHECK(event.signaledValue == 1);
  }];
  [first commit];
  [second addScheduledHandler:^(id<MTLCommandBuffer> own) {
    event.signaledValue = 1;
  }];
  finish(second);
}

// Adds two arrays through Metal's own interface. The same file builds on a Mac and on Linux:
//
//   clang -fobjc-arc add.m -framework Foundation -framework Metal -o add
//   galvan sdk clang -fobjc-arc add.m -framework Foundation -framework Metal -o add
#import <Metal/Metal.h>

static NSString* const source =
    @"kernel void add(device const float* a, device const float* b, device float* sum,"
     "                uint i [[thread_position_in_grid]]) { sum[i] = a[i] + b[i]; }";

int main(void) {
  @autoreleasepool {
    id<MTLDevice> device = MTLCreateSystemDefaultDevice();
    NSError* error = nil;
    id<MTLLibrary> library = [device newLibraryWithSource:source options:nil error:&error];
    id<MTLFunction> function = [library newFunctionWithName:@"add"];
    id<MTLComputePipelineState> pipeline =
        function ? [device newComputePipelineStateWithFunction:function error:&error] : nil;
    if (!pipeline) {
      NSLog(@"There is no pipeline: %@", error);
      return 1;
    }

    const float a[] = {1, 2, 3, 4}, b[] = {10, 20, 30, 40};
    id<MTLBuffer> sum = [device newBufferWithLength:sizeof a options:MTLResourceStorageModeShared];
    id<MTLCommandBuffer> commands = [[device newCommandQueue] commandBuffer];
    id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
    [encoder setComputePipelineState:pipeline];
    [encoder setBytes:a length:sizeof a atIndex:0];
    [encoder setBytes:b length:sizeof b atIndex:1];
    [encoder setBuffer:sum offset:0 atIndex:2];
    [encoder dispatchThreads:MTLSizeMake(4, 1, 1) threadsPerThreadgroup:MTLSizeMake(4, 1, 1)];
    [encoder endEncoding];
    [commands commit];
    [commands waitUntilCompleted];

    const float* result = sum.contents;
    printf("%g %g %g %g\n", result[0], result[1], result[2], result[3]);
    return commands.error != nil;
  }
}

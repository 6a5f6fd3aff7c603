// Timestamps, which are the one counter. They are the host's, taken as the queue reaches them.
#include "metal/commands.h"

NSArray* mtl_counter_sets(void) {
  return ns_array_add(ns_array(), &(id){ns_shared(&MTLCounterSet_class)}, 1);
}

MTLCounterSampleBuffer* mtl_new_sample_buffer(MTLCounterSampleBufferDescriptor* descriptor,
                                              id* out_error) {
  enum { MAX_SAMPLES = 4096 };
  if (!descriptor || !descriptor->counter_set || descriptor->sample_count - 1 >= MAX_SAMPLES) {
    return ns_fail(out_error, MTLCounterErrorDomain, MTLCounterSampleBufferErrorInvalid,
                   "a sample buffer needs a counter set, and from 1 to %d samples", MAX_SAMPLES);
  }
  MTLCounterSampleBuffer* self = RT_NEW(MTLCounterSampleBuffer);
  self->label = objc_retain(descriptor->label);
  self->sample_count = descriptor->sample_count;
  self->samples =
      mtl_new_buffer(self->sample_count * sizeof(uint64_t), MTLResourceStorageModeShared, NULL);
  if (self->samples) return self;
  objc_release(self);
  return ns_fail(out_error, MTLCounterErrorDomain, MTLCounterSampleBufferErrorOutOfMemory,
                 "out of memory");
}

NSData* mtl_resolve_samples(MTLCounterSampleBuffer* self, NSRange range) {
  if (!sdk_fits(range.location, range.length, self->sample_count)) return nil;
  return ns_data_append(ns_temporary(&NSData_class),
                        self->samples->contents + range.location * sizeof(uint64_t),
                        range.length * sizeof(uint64_t));
}

static void take_sample(mtl_step_t* step) {
  const MTLBuffer* samples = step->objects[0];
  memcpy(samples->contents + step->numbers[0] * sizeof(uint64_t), &(uint64_t){sdk_now_ns()},
         sizeof(uint64_t));
}

void mtl_encode_sample(MTLCommandBuffer* self, MTLCounterSampleBuffer* samples, NSUInteger index) {
  if (!samples || index == MTLCounterDontSample) return;
  SDK_REQUIRE(index < samples->sample_count,
              "the sample index %lu is beyond the buffer's count of %lu", index,
              samples->sample_count);
  mtl_add_step(
      self,
      (mtl_step_t){.when_reached = take_sample, .objects = {samples->samples}, .numbers = {index}});
}

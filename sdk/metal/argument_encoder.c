// MTLArgumentEncoder. An argument buffer is a plain struct, in which a buffer is its address and a
// texture or a sampler is its id.
#include "metal/libraries.h"

static void add_struct(MTLArgumentEncoder* self, const MTLStructType* type, NSUInteger first_id,
                       NSUInteger offset);

static void add_array(MTLArgumentEncoder* self, const MTLArrayType* array, NSUInteger first_id,
                      NSUInteger offset) {
  if (!array->element_struct_type && !array->element_array_type) {
    SDK_APPEND(self->fields, (mtl_field_t){first_id, array->array_length, offset, array->stride,
                                           array->element_type});
    return;
  }
  for (NSUInteger i = 0; i < array->array_length;
       i++, first_id += array->argument_index_stride, offset += array->stride) {
    if (array->element_struct_type) add_struct(self, array->element_struct_type, first_id, offset);
    if (array->element_array_type) add_array(self, array->element_array_type, first_id, offset);
  }
}

static void add_struct(MTLArgumentEncoder* self, const MTLStructType* type, NSUInteger first_id,
                       NSUInteger offset) {
  SDK_EACH (item, type->members->objects) {
    const MTLStructMember* member = *item;
    mtl_field_t field = {first_id + member->argument_index, 1, offset + member->offset, 0,
                         member->data_type};
    if (member->struct_type) {
      add_struct(self, member->struct_type, field.first_id, field.offset);
    } else if (member->array_type) {
      add_array(self, member->array_type, field.first_id, field.offset);
    } else {
      SDK_APPEND(self->fields, field);
    }
  }
}

MTLArgumentEncoder* mtl_new_binding_encoder(MTLArgument* binding) {
  SDK_REQUIRE(binding && binding->buffer_struct_type,
              "newArgumentEncoder: the buffer is not an argument buffer");
  MTLArgumentEncoder* self = RT_NEW(MTLArgumentEncoder);
  self->encoded_length = binding->buffer_data_size;
  self->alignment = binding->buffer_alignment;
  add_struct(self, binding->buffer_struct_type, 0, 0);
  return self;
}

MTLArgumentEncoder* mtl_new_function_encoder(MTLFunction* function, NSUInteger index,
                                             id* out_reflection) {
  galvan_kernel_t* kernel;
  mtl_check(mtl_function_kernel(function, &kernel), "newArgumentEncoder");
  const galvan_kernel_info_t* info = galvan_kernel_info(kernel);
  for (uint32_t i = 0; i < info->parameter_count; i++) {
    const galvan_parameter_t* parameter = info->parameters[i];
    if (parameter->is_absent || parameter->space > GALVAN_SPACE_CONSTANT ||
        parameter->index != index)
      continue;
    MTLArgument* binding = mtl_reflect_parameter(parameter);
    if (out_reflection) *out_reflection = binding;
    return mtl_new_binding_encoder(binding);
  }
  sdk_stop("newArgumentEncoder: kernel '%s' has no buffer at index %lu", info->name, index);
}

MTLArgumentEncoder* mtl_new_described_encoder(NSArray* descriptors) {
  SDK_REQUIRE(ns_count(descriptors), "newArgumentEncoder: there are no arguments");
  MTLArgumentEncoder* self = RT_NEW(MTLArgumentEncoder);
  NSUInteger next_id = 0;
  SDK_EACH (item, descriptors->objects) {
    const MTLArgumentDescriptor* argument = *item;
    SDK_REQUIRE(argument->index >= next_id,
                "newArgumentEncoder: the index %lu is not above those before it", argument->index);
    mtl_numbers_t numbers = mtl_numbers_of(argument->data_type);
    NSUInteger column =
        numbers.scalar ? galvan_scalar_size(numbers.scalar) * (numbers.rows + (numbers.rows == 3))
                       : sizeof(uint64_t);
    NSUInteger alignment = MAX(column, argument->constant_block_alignment);
    mtl_field_t field = {argument->index, MAX(argument->array_length, 1ul),
                         sdk_align_up(self->encoded_length, alignment),
                         column * MAX(numbers.columns, 1u), argument->data_type};
    SDK_APPEND(self->fields, field);
    self->encoded_length = field.offset + field.count * field.stride;
    self->alignment = MAX(self->alignment, alignment);
    next_id = field.first_id + field.count;
  }
  self->encoded_length = sdk_align_up(self->encoded_length, MAX(self->alignment, 1ul));
  return self;
}

void mtl_arguments_aim(MTLArgumentEncoder* self, MTLBuffer* buffer, NSUInteger offset) {
  if (buffer) {
    mtl_buffer_check(buffer, offset, self->encoded_length, "setArgumentBuffer");
    SDK_REQUIRE(buffer->contents, "setArgumentBuffer: the host cannot reach a private buffer");
    SDK_REQUIRE(offset % self->alignment == 0,
                "setArgumentBuffer: the offset %lu is not a multiple of %lu", offset,
                self->alignment);
  }
  rt_replace(&self->buffer, objc_retain(buffer));
  self->offset = offset;
}

static char* find(MTLArgumentEncoder* self, NSUInteger index, MTLDataType* out_type) {
  SDK_REQUIRE(self->buffer, "an argument encoder needs setArgumentBuffer:offset: first");
  SDK_EACH (field, self->fields) {
    if (index - field->first_id >= field->count) continue;
    *out_type = field->type;
    return self->buffer->contents + self->offset + field->offset +
           (index - field->first_id) * field->stride;
  }
  sdk_stop("the argument buffer has nothing with the id %lu", index);
}

void* mtl_arguments_data(MTLArgumentEncoder* self, NSUInteger index) {
  return find(self, index, &(MTLDataType){0});
}

void mtl_arguments_set(MTLArgumentEncoder* self, MTLDataType type, const id* objects,
                       const NSUInteger* offsets, NSRange range) {
  for (NSUInteger i = 0; i < range.length; i++) {
    MTLDataType declared;
    char* place = find(self, range.location + i, &declared);
    SDK_REQUIRE(declared == type, "the id %lu of the argument buffer is not a %s",
                range.location + i,
                offsets                      ? "buffer"
                : type == MTLDataTypeTexture ? "texture"
                                             : "sampler");
    uint64_t bits = 0;
    if (objects[i] && offsets) {
      mtl_buffer_check(objects[i], offsets[i], 0, "setBuffer");
      bits = mtl_buffer_address(objects[i]) + offsets[i];
    } else if (objects[i]) {
      bits = (type == MTLDataTypeTexture ? mtl_texture_id(objects[i]) : mtl_sampler_id(objects[i]))
                 ._impl;
    }
    memcpy(place, &bits, sizeof bits);
  }
}

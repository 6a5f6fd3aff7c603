// Galvan's reflection, in Metal's classes.
#include "metal/libraries.h"

// The data types of a scalar's vectors follow its own, and then those of its matrices if it has
// any.
static const MTLDataType scalars[] = {
    [GALVAN_SCALAR_BOOL] = MTLDataTypeBool,       [GALVAN_SCALAR_INT8] = MTLDataTypeChar,
    [GALVAN_SCALAR_UINT8] = MTLDataTypeUChar,     [GALVAN_SCALAR_INT16] = MTLDataTypeShort,
    [GALVAN_SCALAR_UINT16] = MTLDataTypeUShort,   [GALVAN_SCALAR_INT32] = MTLDataTypeInt,
    [GALVAN_SCALAR_UINT32] = MTLDataTypeUInt,     [GALVAN_SCALAR_INT64] = MTLDataTypeLong,
    [GALVAN_SCALAR_UINT64] = MTLDataTypeULong,    [GALVAN_SCALAR_FLOAT16] = MTLDataTypeHalf,
    [GALVAN_SCALAR_BFLOAT16] = MTLDataTypeBFloat, [GALVAN_SCALAR_FLOAT32] = MTLDataTypeFloat};

mtl_numbers_t mtl_numbers_of(MTLDataType type) {
  for (galvan_scalar_t scalar = GALVAN_SCALAR_BOOL; scalar < SDK_COUNT(scalars); scalar++) {
    NSUInteger place = type - scalars[scalar];
    bool has_matrices = scalar == GALVAN_SCALAR_FLOAT16 || scalar == GALVAN_SCALAR_FLOAT32;
    if (place < 4) return (mtl_numbers_t){scalar, place + 1, 1};
    if (has_matrices && place < 13)
      return (mtl_numbers_t){scalar, (place - 4) % 3 + 2, (place - 4) / 3 + 2};
  }
  return (mtl_numbers_t){0};
}

MTLDataType mtl_data_type(mtl_numbers_t numbers) {
  return scalars[numbers.scalar] + numbers.rows - 1 + 3ul * (numbers.columns - 1);
}

static MTLDataType data_type_of(const galvan_type_t* type) {
  switch (type->kind) {
    case GALVAN_TYPE_SCALAR: return scalars[type->scalar];
    case GALVAN_TYPE_VECTOR: return mtl_data_type((mtl_numbers_t){type->scalar, type->count, 1});
    case GALVAN_TYPE_MATRIX:
      return mtl_data_type((mtl_numbers_t){type->scalar, type->element->count, type->count});
    case GALVAN_TYPE_ARRAY: return MTLDataTypeArray;
    case GALVAN_TYPE_STRUCT: return MTLDataTypeStruct;
    case GALVAN_TYPE_POINTER: return MTLDataTypePointer;
    case GALVAN_TYPE_TEXTURE: return MTLDataTypeTexture;
    case GALVAN_TYPE_SAMPLER: return MTLDataTypeSampler;
    default: return MTLDataTypeNone;
  }
}

// How many ids it takes in an argument buffer.
static NSUInteger id_count(const galvan_type_t* type) {
  if (type->kind == GALVAN_TYPE_ARRAY) return type->count * id_count(type->element);
  if (type->kind != GALVAN_TYPE_STRUCT || !type->count) return 1;
  const galvan_member_t* last = type->members[type->count - 1];
  return last->id + id_count(last->type);
}

static bool holds_resources(const galvan_type_t* type) {
  for (uint32_t i = 0; type->kind == GALVAN_TYPE_STRUCT && i < type->count; i++) {
    if (holds_resources(type->members[i]->type)) return true;
  }
  return type->kind == GALVAN_TYPE_ARRAY ? holds_resources(type->element)
                                         : type->kind >= GALVAN_TYPE_POINTER;
}

static MTLStructType* new_struct(const galvan_type_t* type);

static MTLArrayType* new_array(const galvan_type_t* type) {
  if (type->kind != GALVAN_TYPE_ARRAY) return nil;
  MTLArrayType* array = RT_NEW(MTLArrayType);
  array->element_type = data_type_of(type->element);
  array->element_struct_type = new_struct(type->element);
  array->element_array_type = new_array(type->element);
  array->array_length = type->count;
  array->stride = type->element->size;
  array->argument_index_stride = id_count(type->element);
  return array;
}

static MTLStructType* new_struct(const galvan_type_t* type) {
  if (type->kind != GALVAN_TYPE_STRUCT) return nil;
  MTLStructType* result = RT_NEW(MTLStructType);
  result->members = RT_NEW(NSArray);
  for (uint32_t i = 0; i < type->count; i++) {
    const galvan_member_t* given = type->members[i];
    MTLStructMember* member = RT_NEW(MTLStructMember);
    member->name = objc_retain(ns_string(given->name));
    member->offset = given->offset;
    member->argument_index = given->id;
    member->data_type = data_type_of(given->type);
    member->struct_type = new_struct(given->type);
    member->array_type = new_array(given->type);
    SDK_APPEND(result->members->objects, member);
  }
  return result;
}

MTLStructMember* mtl_member_named(MTLStructType* self, NSString* name) {
  SDK_EACH (member, self->members->objects) {
    if (ns_string_equals(((MTLStructMember*)*member)->name, name)) return *member;
  }
  return nil;
}

static void describe_buffer(MTLArgument* argument, const galvan_type_t* type) {
  MTLPointerType* pointer = argument->buffer_pointer_type = RT_NEW(MTLPointerType);
  argument->buffer_alignment = pointer->alignment = type->alignment;
  argument->buffer_data_size = pointer->data_size = type->size;
  argument->buffer_data_type = pointer->element_type = data_type_of(type);
  argument->buffer_struct_type = objc_retain(pointer->element_struct_type = new_struct(type));
  pointer->element_array_type = new_array(type);
  pointer->access = argument->access;
  pointer->element_is_argument_buffer = (BOOL)holds_resources(type);
}

static void describe_texture(MTLArgument* argument, const galvan_type_t* type) {
  static const MTLTextureType types[] = {[GALVAN_TEXTURE_1D] = MTLTextureType1D,
                                         [GALVAN_TEXTURE_1D_ARRAY] = MTLTextureType1DArray,
                                         [GALVAN_TEXTURE_2D] = MTLTextureType2D,
                                         [GALVAN_TEXTURE_2D_ARRAY] = MTLTextureType2DArray,
                                         [GALVAN_TEXTURE_CUBE] = MTLTextureTypeCube,
                                         [GALVAN_TEXTURE_CUBE_ARRAY] = MTLTextureTypeCubeArray,
                                         [GALVAN_TEXTURE_3D] = MTLTextureType3D,
                                         [GALVAN_TEXTURE_BUFFER] = MTLTextureTypeTextureBuffer};
  argument->texture_type = types[type->texture_type];
  argument->texture_data_type = scalars[type->scalar];
  argument->is_depth_texture = (BOOL)type->is_depth;
  if (type->is_written)
    argument->access = type->is_read ? MTLBindingAccessReadWrite : MTLBindingAccessWriteOnly;
}

MTLArgument* mtl_reflect_parameter(const galvan_parameter_t* parameter) {
  static const MTLArgumentType kinds[] = {
      [GALVAN_SPACE_THREADGROUP] = MTLArgumentTypeThreadgroupMemory,
      [GALVAN_SPACE_TEXTURE] = MTLArgumentTypeTexture,
      [GALVAN_SPACE_SAMPLER] = MTLArgumentTypeSampler};
  MTLArgument* argument = ns_temporary(&MTLArgument_class);
  argument->name = objc_retain(ns_string_of(parameter->name, strcspn(parameter->name, "[")));
  argument->type = kinds[parameter->space];
  argument->index = parameter->index;
  argument->is_active = (BOOL)!parameter->is_unused;
  bool is_memory =
      parameter->space == GALVAN_SPACE_DEVICE || parameter->space == GALVAN_SPACE_THREADGROUP;
  if (is_memory && !parameter->is_const) argument->access = MTLBindingAccessReadWrite;
  if (argument->type == MTLArgumentTypeBuffer) describe_buffer(argument, parameter->type);
  if (argument->type == MTLArgumentTypeTexture) describe_texture(argument, parameter->type);
  if (argument->type == MTLArgumentTypeThreadgroupMemory) {
    argument->threadgroup_memory_alignment = parameter->type->alignment;
    argument->threadgroup_memory_data_size = parameter->type->size;
  }
  return argument;
}

// Galvan lists each element of an array of textures or samplers, and Metal the array.
MTLComputePipelineReflection* mtl_reflect(const galvan_kernel_info_t* info) {
  MTLComputePipelineReflection* reflection = ns_temporary(&MTLComputePipelineReflection_class);
  reflection->bindings = RT_NEW(NSArray);
  MTLArgument* last = nil;
  for (uint32_t i = 0; i < info->parameter_count; i++) {
    const galvan_parameter_t* parameter = info->parameters[i];
    if (parameter->is_absent) continue;
    if (last && strchr(parameter->name, '[') && !strstr(parameter->name, "[0]")) {
      last->array_length++;
      if (!parameter->is_unused) last->is_active = YES;
      continue;
    }
    last = mtl_reflect_parameter(parameter);
    ns_array_add(reflection->bindings, &(id){last}, 1);
  }
  return reflection;
}

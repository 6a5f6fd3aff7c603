// The cpu driver's reflection, told as Metal would tell it: without address spaces, the names of
// structs, the sizes of members, or whether a vector is packed.
#include <stdio.h>

#include "metal_standin/system/gpu.h"

static const char* const scalar_names[] = {
    [GALVAN_SCALAR_BOOL] = "Bool",       [GALVAN_SCALAR_INT8] = "Char",
    [GALVAN_SCALAR_UINT8] = "UChar",     [GALVAN_SCALAR_INT16] = "Short",
    [GALVAN_SCALAR_UINT16] = "UShort",   [GALVAN_SCALAR_INT32] = "Int",
    [GALVAN_SCALAR_UINT32] = "UInt",     [GALVAN_SCALAR_INT64] = "Long",
    [GALVAN_SCALAR_UINT64] = "ULong",    [GALVAN_SCALAR_FLOAT16] = "Half",
    [GALVAN_SCALAR_BFLOAT16] = "BFloat", [GALVAN_SCALAR_FLOAT32] = "Float",
};

static bool is_named(const galvan_parameter_t* parameter, const char* prefix) {
  return strncmp(parameter->name, prefix, strlen(prefix)) == 0;
}

bool is_used(const galvan_parameter_t* parameter) {
  return !parameter->is_absent && !is_named(parameter, "unused") && !is_named(parameter, "dropped");
}

uint64_t vector_data_type(galvan_scalar_t scalar, uint32_t count) {
  char name[48];
  snprintf(name, sizeof name, "MTLDataType%s%.0u", scalar_names[scalar], count > 1 ? count : 0);
  return constant(name);
}

static bool is_atomic(const galvan_type_t* type) {
  return type->kind == GALVAN_TYPE_SCALAR && strncmp(type->name, "atomic", 6) == 0;
}

static uint64_t data_type(const galvan_type_t* type) {
  char name[48];
  switch (type->kind) {
    case GALVAN_TYPE_SCALAR:
      return is_atomic(type) ? constant("MTLDataTypeStruct") : vector_data_type(type->scalar, 1);
    case GALVAN_TYPE_VECTOR: return vector_data_type(type->scalar, type->count);
    case GALVAN_TYPE_MATRIX:
      snprintf(name, sizeof name, "MTLDataType%s%ux%u", scalar_names[type->scalar], type->count,
               type->element->count);
      return constant(name);
    case GALVAN_TYPE_ARRAY: return constant("MTLDataTypeArray");
    case GALVAN_TYPE_STRUCT: return constant("MTLDataTypeStruct");
    case GALVAN_TYPE_POINTER: return constant("MTLDataTypePointer");
    case GALVAN_TYPE_TEXTURE: return constant("MTLDataTypeTexture");
    case GALVAN_TYPE_SAMPLER: return constant("MTLDataTypeSampler");
    default: return constant("MTLDataTypeNone");
  }
}

static object_t* new_struct_type(const galvan_type_t* type);

// Each gives nil for a type of another kind.
static object_t* new_array_type(const galvan_type_t* type) {
  if (type->kind != GALVAN_TYPE_ARRAY) return NULL;
  object_t* array = create("MTLArrayType", 0, NULL);
  put_number(array, "arrayLength", type->count);
  put_number(array, "stride", type->element->size);
  put_number(array, "elementType", data_type(type->element));
  put_object(array, "elementStructType", new_struct_type(type->element));
  put_object(array, "elementArrayType", new_array_type(type->element));
  return array;
}

static object_t* new_member(const galvan_member_t* source) {
  object_t* member = create("MTLStructMember", 0, NULL);
  put_object(member, "name", new_string(source->name));
  put_number(member, "offset", source->offset);
  put_number(member, "dataType", data_type(source->type));
  put_object(member, "structType", new_struct_type(source->type));
  put_object(member, "arrayType", new_array_type(source->type));
  return member;
}

static object_t* new_struct_type(const galvan_type_t* type) {
  if (type->kind != GALVAN_TYPE_STRUCT && !is_atomic(type)) return NULL;
  object_t* members = new_array();
  if (is_atomic(type)) {
    galvan_type_t held = {GALVAN_TYPE_SCALAR, type->scalar, ""};
    append(members, new_member(&(galvan_member_t){"__s", &held, 0}));
  } else {
    for (size_t i = 0; i < type->count; ++i) append(members, new_member(type->members[i]));
  }
  object_t* structure = create("MTLStructType", 0, NULL);
  put_object(structure, "members", members);
  return structure;
}

static object_t* new_buffer_binding(const galvan_type_t* type) {
  object_t* binding = create("MTLBufferBinding", 0, NULL);
  object_t* pointer = create("MTLPointerType", 0, NULL);
  put_object(pointer, "elementArrayType", new_array_type(type));
  put_number(binding, "type", constant("MTLBindingTypeBuffer"));
  put_number(binding, "bufferAlignment", type->alignment);
  put_number(binding, "bufferDataSize", type->size);
  put_number(binding, "bufferDataType", data_type(type));
  put_object(binding, "bufferStructType", new_struct_type(type));
  put_object(binding, "bufferPointerType", pointer);
  return binding;
}

static object_t* new_texture_binding(const galvan_type_t* type, size_t length) {
  object_t* binding = create("MTLTextureBinding", 0, NULL);
  put_number(binding, "type", constant("MTLBindingTypeTexture"));
  put_number(binding, "textureType", metal_texture_type(type->texture_type));
  put_number(binding, "textureDataType", vector_data_type(type->scalar, 1));
  put_number(binding, "isDepthTexture", type->is_depth);
  put_number(binding, "arrayLength", length);
  return binding;
}

static const char* access_of(const galvan_parameter_t* parameter) {
  bool is_texture = parameter->space == GALVAN_SPACE_TEXTURE;
  if (is_texture && !parameter->type->is_read) return "MTLBindingAccessWriteOnly";
  bool is_read_only = is_texture ? !parameter->type->is_written
                                 : parameter->is_const || parameter->space == GALVAN_SPACE_CONSTANT;
  return is_read_only ? "MTLBindingAccessReadOnly" : "MTLBindingAccessReadWrite";
}

// An array of `length` textures or samplers is one binding.
static object_t* new_binding(const galvan_parameter_t* parameter, size_t length) {
  object_t* binding;
  bool is_imageblock = is_named(parameter, "imageblock");  // The cpu driver has none.
  if (is_imageblock || parameter->space == GALVAN_SPACE_SAMPLER) {
    binding = create("MTLBinding", 0, NULL);
    put_number(binding, "type",
               constant(is_imageblock ? "MTLBindingTypeImageblock" : "MTLBindingTypeSampler"));
  } else if (parameter->space == GALVAN_SPACE_TEXTURE) {
    binding = new_texture_binding(parameter->type, length);
  } else if (parameter->space == GALVAN_SPACE_THREADGROUP) {
    binding = create("MTLThreadgroupBinding", 0, NULL);
    put_number(binding, "type", constant("MTLBindingTypeThreadgroupMemory"));
    put_number(binding, "threadgroupMemoryAlignment", parameter->type->alignment);
    put_number(binding, "threadgroupMemoryDataSize", parameter->type->size);
  } else {
    binding = new_buffer_binding(parameter->type);
  }
  char name[128];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(parameter->name, "["), parameter->name);
  put_object(binding, "name", new_string(name));
  put_number(binding, "index", parameter->index);
  put_number(binding, "access", constant(access_of(parameter)));
  put_number(binding, "isUsed", is_used(parameter));
  put_number(binding, "isArgument", true);
  return binding;
}

object_t* new_reflection(const galvan_kernel_info_t* info) {
  object_t* bindings = new_array();
  for (size_t i = 0, length; i < info->parameter_count; i += length) {
    const galvan_parameter_t* parameter = info->parameters[i];
    for (length = 1; i + length < info->parameter_count; length++) {
      const char* element = strchr(info->parameters[i + length]->name, '[');
      if (!element || element[1] == '0') break;
    }
    if (!parameter->is_absent && !is_named(parameter, "dropped"))
      append(bindings, new_binding(parameter, length));
  }
  object_t* reflection = create("MTLComputePipelineReflection", 0, NULL);
  put_object(reflection, "bindings", bindings);
  return reflection;
}

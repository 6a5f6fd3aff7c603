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

static object_t* new_binding(const galvan_parameter_t* parameter) {
  object_t* binding;
  if (is_named(parameter, "texture")) {  // The cpu driver has none, so a fixture pretends.
    binding = create("MTLTextureBinding", 0, NULL);
    put_number(binding, "type", constant("MTLBindingTypeTexture"));
  } else if (parameter->space == GALVAN_SPACE_THREADGROUP) {
    binding = create("MTLThreadgroupBinding", 0, NULL);
    put_number(binding, "type", constant("MTLBindingTypeThreadgroupMemory"));
    put_number(binding, "threadgroupMemoryAlignment", parameter->type->alignment);
    put_number(binding, "threadgroupMemoryDataSize", parameter->type->size);
  } else {
    binding = new_buffer_binding(parameter->type);
  }
  bool is_read_only = parameter->is_const || parameter->space == GALVAN_SPACE_CONSTANT;
  put_object(binding, "name", new_string(parameter->name));
  put_number(binding, "index", parameter->index);
  put_number(binding, "access",
             constant(is_read_only ? "MTLBindingAccessReadOnly" : "MTLBindingAccessReadWrite"));
  put_number(binding, "isUsed", is_used(parameter));
  put_number(binding, "isArgument", true);
  return binding;
}

object_t* new_reflection(const galvan_kernel_info_t* info) {
  object_t* bindings = new_array();
  for (size_t i = 0; i < info->parameter_count; ++i) {
    const galvan_parameter_t* parameter = info->parameters[i];
    if (!parameter->is_absent && !is_named(parameter, "dropped"))
      append(bindings, new_binding(parameter));
  }
  object_t* reflection = create("MTLComputePipelineReflection", 0, NULL);
  put_object(reflection, "bindings", bindings);
  return reflection;
}

// What Galvan knows of a kernel's interface. Everything here is immutable.
//
// A library knows its entry points' names, address spaces and indices without compiling. Types,
// offsets and sizes can depend on templates, so they are known once a kernel is compiled.
#ifndef GALVAN_REFLECTION_H
#define GALVAN_REFLECTION_H

#include "galvan/family.h"

typedef enum galvan_scalar_t {
  GALVAN_SCALAR_NONE = 0,
  GALVAN_SCALAR_BOOL = 1,
  GALVAN_SCALAR_INT8 = 2,
  GALVAN_SCALAR_UINT8 = 3,
  GALVAN_SCALAR_INT16 = 4,
  GALVAN_SCALAR_UINT16 = 5,
  GALVAN_SCALAR_INT32 = 6,
  GALVAN_SCALAR_UINT32 = 7,
  GALVAN_SCALAR_INT64 = 8,
  GALVAN_SCALAR_UINT64 = 9,
  GALVAN_SCALAR_FLOAT16 = 10,
  GALVAN_SCALAR_BFLOAT16 = 11,
  GALVAN_SCALAR_FLOAT32 = 12,
} galvan_scalar_t;

// The name in MSL ("uint", "half") and the size in bytes; NULL and 0 for anything else.
GALVAN_API const char* galvan_scalar_name(galvan_scalar_t scalar);
GALVAN_API size_t galvan_scalar_size(galvan_scalar_t scalar);

typedef enum galvan_number_kind_t {
  GALVAN_NUMBER_NONE = 0,
  GALVAN_NUMBER_BOOL = 1,
  GALVAN_NUMBER_SIGNED = 2,
  GALVAN_NUMBER_UNSIGNED = 3,
  GALVAN_NUMBER_FLOAT = 4,
} galvan_number_kind_t;

typedef struct galvan_scalar_info_t {
  const char* name;        // In MSL: "half".
  const char* array_name;  // In NumPy and PyTorch: "float16".
  size_t size;
  galvan_number_kind_t kind;
  uint32_t digits;  // The bits of an integer without its sign, or of a float's significand.
} galvan_scalar_info_t;

// All zeros for anything that is not a scalar. Scalars are numbered from 1, without gaps.
GALVAN_API const galvan_scalar_info_t* galvan_scalar_info(galvan_scalar_t scalar);

// Converts between a double and the scalar in memory at `data`. Floats round to nearest even.
// `galvan_scalar_store` returns OUT_OF_RANGE for a value that an integer or bool cannot hold
// exactly. 64-bit integers beyond 2^53 need the caller's own conversion.
GALVAN_API double galvan_scalar_load(galvan_scalar_t scalar, const void* data);
GALVAN_API galvan_status_t galvan_scalar_store(galvan_scalar_t scalar, double value, void* data);

typedef enum galvan_type_kind_t {
  GALVAN_TYPE_OPAQUE = 0,   // void, or a type whose inside is unknown.
  GALVAN_TYPE_SCALAR = 1,   // Enumerations and atomics too, as the scalar that they hold.
  GALVAN_TYPE_VECTOR = 2,   // `count` scalars; `size` includes a 3-vector's padding.
  GALVAN_TYPE_MATRIX = 3,   // `count` columns of the vector type `element`.
  GALVAN_TYPE_ARRAY = 4,    // `count` of `element`.
  GALVAN_TYPE_STRUCT = 5,   // `count` members. Those of a union overlap.
  GALVAN_TYPE_POINTER = 6,  // A 64-bit device address.
  GALVAN_TYPE_TEXTURE = 7,  // In a buffer, each of these two is a 64-bit id.
  GALVAN_TYPE_SAMPLER = 8,
} galvan_type_kind_t;

typedef enum galvan_texture_type_t {
  GALVAN_TEXTURE_NONE = 0,
  GALVAN_TEXTURE_1D = 1,
  GALVAN_TEXTURE_1D_ARRAY = 2,
  GALVAN_TEXTURE_2D = 3,
  GALVAN_TEXTURE_2D_ARRAY = 4,
  GALVAN_TEXTURE_CUBE = 5,
  GALVAN_TEXTURE_CUBE_ARRAY = 6,
  GALVAN_TEXTURE_3D = 7,
  GALVAN_TEXTURE_BUFFER = 8,
} galvan_texture_type_t;

// The name in MSL, such as "texture2d_array"; NULL for anything else.
GALVAN_API const char* galvan_texture_type_name(galvan_texture_type_t type);

typedef struct galvan_type_t galvan_type_t;

typedef struct galvan_member_t {
  const char* name;
  const galvan_type_t* type;
  uint64_t offset;
  uint32_t id;  // In an argument buffer: its [[id]], or the next after those of earlier members.
} galvan_member_t;

struct galvan_type_t {
  galvan_type_kind_t kind;
  galvan_scalar_t scalar;  // Of a scalar, vector, matrix or texture, or one that is pointed to.
  const char* name;        // As MSL spells it: "float4", "Params", "const float*".
  uint64_t size;
  uint32_t alignment;
  uint32_t count;
  const galvan_type_t* element;  // Of a vector, matrix or array.
  const galvan_member_t* const* members;

  // Of a texture.
  galvan_texture_type_t texture_type;
  bool is_depth;
  bool is_read;     // Its access lets a kernel read or sample it,
  bool is_written;  // or write it.
};

typedef enum galvan_space_t {
  GALVAN_SPACE_DEVICE = 0,
  GALVAN_SPACE_CONSTANT = 1,
  GALVAN_SPACE_THREADGROUP = 2,
  GALVAN_SPACE_TEXTURE = 3,
  GALVAN_SPACE_SAMPLER = 4,
} galvan_space_t;

// The attribute that gives a parameter in this space its index: "buffer", "texture", ...
GALVAN_API const char* galvan_space_attribute(galvan_space_t space);

// A parameter that the caller binds. Built-in inputs, such as a thread's position, are not listed.
// An array of textures or samplers is listed as its elements, with names such as "layers[2]".
typedef struct galvan_parameter_t {
  const char* name;
  const char* declared_type;  // As the source spells it: "device const T*".
  const galvan_type_t* type;  // What it is, points to or refers to. NULL before compiling.
  galvan_space_t space;
  uint32_t index;  // Among the parameters that have the same attribute.
  bool is_reference;
  bool is_const;  // Declared so. A kernel can still cast that away and write.
  // A function constant decides whether it exists; once compiled, `is_absent` has the answer.
  bool is_conditional;
  bool is_absent;
  bool is_unused;  // The compiled kernel is known not to need it. It must still be bound.
} galvan_parameter_t;

typedef struct galvan_constant_info_t {
  const char* name;
  uint32_t index;
  galvan_scalar_t scalar;
  uint32_t count;    // 1, or a vector's length.
  bool is_optional;  // The source tests it with is_function_constant_defined.
} galvan_constant_info_t;

typedef struct galvan_kernel_info_t {
  const char* name;
  const char* file;  // Where it is defined; NULL if unknown.
  uint32_t line;
  uint32_t parameter_count;
  const galvan_parameter_t* const* parameters;  // In the order of declaration.

  // The rest is zero before compiling.
  uint32_t constant_count;
  const galvan_constant_info_t* const* constants;  // The function constants that it reaches.
  uint32_t max_threads_per_threadgroup;
  uint32_t static_threadgroup_memory;  // Bytes of `threadgroup` variables.
  uint32_t simd_width;
  galvan_size_t required_group_size;  // Zero unless the kernel fixes it.
  galvan_features_t features;         // What it needs of a device.

  // NULL for a kernel. Otherwise "vertex", "fragment" or the like, which only Apple GPUs run. It is
  // known before compiling.
  const char* stage;
} galvan_kernel_info_t;

#endif  // GALVAN_REFLECTION_H

// MTLFunction and its constants.
#include "galvan/backend.h"
#include "metal/libraries.h"

static size_t size_of(mtl_numbers_t numbers) {
  return galvan_scalar_size(numbers.scalar) * numbers.rows;
}

void mtl_constants_set(MTLFunctionConstantValues* self, const void* values, MTLDataType type,
                       NSRange range, NSString* name) {
  mtl_numbers_t numbers = mtl_numbers_of(type);
  SDK_REQUIRE(numbers.columns == 1,
              "setConstantValue: the data type %lu is not that of a scalar or a vector", type);
  SDK_REQUIRE(values, "setConstantValue: the value is NULL");
  SDK_REQUIRE(sdk_fits(range.location, range.length, 1 << 16),
              "setConstantValue: an index must be below 65536");
  size_t stride = galvan_scalar_size(numbers.scalar) * (numbers.rows + (numbers.rows == 3));
  for (size_t i = 0; i < range.length; i++) {
    mtl_constant_t constant = {rt_copy(name), range.location + i, type};
    memcpy(constant.bytes, (const char*)values + i * stride, size_of(numbers));
    SDK_APPEND(self->constants, constant);
  }
}

void mtl_constants_clear(MTLFunctionConstantValues* self) {
  SDK_EACH (constant, self->constants) objc_release(constant->name);
  free(self->constants.items);
  memset(&self->constants, 0, sizeof self->constants);
}

MTLFunctionConstantValues* mtl_constants_copy(MTLFunctionConstantValues* self) {
  MTLFunctionConstantValues* copy = RT_NEW(MTLFunctionConstantValues);
  SDK_EACH (constant, self->constants) {
    objc_retain(constant->name);
    SDK_APPEND(copy->constants, *constant);
  }
  return copy;
}

// A float is written without a decimal point, which the locale would choose.
static char* format_scalar(galvan_scalar_t scalar, const char* bytes) {
  const galvan_scalar_info_t* info = galvan_scalar_info(scalar);
  if (info->kind == GALVAN_NUMBER_BOOL) return sdk_format("%d", *bytes != 0);
  if (info->size == 8) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return info->kind == GALVAN_NUMBER_SIGNED ? sdk_format("%ld", (int64_t)bits)
                                              : sdk_format("%lu", bits);
  }
  double value = galvan_scalar_load(scalar, bytes);
  if (info->kind != GALVAN_NUMBER_FLOAT || !isfinite(value)) return sdk_format("%.0f", value);
  int exponent;
  uint64_t digits = (uint64_t)ldexp(frexp(fabs(value), &exponent), 32);
  return sdk_format("%s0x%lxp%d", signbit(value) ? "-" : "", digits, exponent - 32);
}

static NSString* format_value(const mtl_constant_t* constant) {
  mtl_numbers_t numbers = mtl_numbers_of(constant->type);
  NSArray* parts = ns_array();
  for (size_t i = 0; i < numbers.rows; i++) {
    const char* bytes = constant->bytes + i * galvan_scalar_size(numbers.scalar);
    ns_array_add(parts, &(id){ns_string_taking(format_scalar(numbers.scalar, bytes))}, 1);
  }
  return ns_array_join(parts, ns_string(","));
}

static MTLDataType type_of(const galvan_constant_info_t* info) {
  return mtl_data_type((mtl_numbers_t){info->scalar, info->count, 1});
}

// A value that was set by name wins over one that was set by index.
static const mtl_constant_t* find_value(MTLFunctionConstantValues* values,
                                        const galvan_constant_info_t* info) {
  const mtl_constant_t* found = NULL;
  SDK_EACH (constant, values->constants) {
    if (constant->name ? strcmp(ns_text(constant->name), info->name) == 0
                       : constant->index == info->index && !(found && found->name)) {
      found = constant;
    }
  }
  return found;
}

// A library's files can give one index to several constants.
static bool suits_any(const galvan_library_t* library, MTLFunctionConstantValues* values,
                      const mtl_constant_t* value) {
  const galvan_constant_info_t* info;
  for (size_t i = 0; (info = galvan_library_constant_at(library, i)); i++) {
    if (value->type == type_of(info) && find_value(values, info) == value) return true;
  }
  return false;
}

// Values that the library has no constant for are ignored. A constant without one reads as zero,
// which shipping programs rely on. Returns a constant whose value has the wrong type, or NULL.
static const galvan_constant_info_t* choose_values(MTLFunction* self,
                                                   MTLFunctionConstantValues* values) {
  const galvan_library_t* library = self->library->library;
  const galvan_constant_info_t* info;
  for (size_t i = 0; (info = galvan_library_constant_at(library, i)); i++) {
    const mtl_constant_t* value = find_value(values, info);
    if (value && value->type != type_of(info)) {
      if (!suits_any(library, values, value)) return info;
      value = NULL;
    }
    id name = ns_string(info->name);
    if (!value && (info->is_optional || ns_dictionary_get(self->constants, name))) continue;
    ns_dictionary_add(self->constants,
                      &(id){format_value(value ? value : &(mtl_constant_t){.type = type_of(info)})},
                      &name, 1);
  }
  return NULL;
}

MTLFunction* mtl_new_function(MTLLibrary* self, NSString* name, MTLFunctionConstantValues* values,
                              id* out_error) {
  SDK_REQUIRE(name, "newFunction: the name is nil");
  size_t index;
  if (!mtl_succeeded(galvan_library_find_entry(self->library, ns_text(name), &index),
                     MTLLibraryErrorDomain, MTLLibraryErrorFunctionNotFound, out_error)) {
    return nil;
  }
  MTLFunction* function = RT_NEW(MTLFunction);
  function->name = rt_copy(name);
  function->library = objc_retain(self);
  function->entry = galvan_library_entry_at(self->library, index);
  function->constants = RT_NEW(NSDictionary);
  void* pool = objc_autoreleasePoolPush();
  const galvan_constant_info_t* wrong = values ? choose_values(function, values) : NULL;
  objc_autoreleasePoolPop(pool);
  if (out_error) *out_error = nil;
  if (!wrong) return function;
  objc_release(function);
  return ns_fail(out_error, MTLLibraryErrorDomain, MTLLibraryErrorCompileFailure,
                 "function constant '%s' (%u) is '%s%.0u', but its value has another data type",
                 wrong->name, wrong->index, galvan_scalar_name(wrong->scalar),
                 wrong->count > 1 ? wrong->count : 0);
}

MTLFunction* mtl_new_described_function(MTLLibrary* self, MTLFunctionDescriptor* descriptor,
                                        id* out_error) {
  SDK_REQUIRE(descriptor, "newFunction: the descriptor is nil");
  MTLFunction* function =
      mtl_new_function(self, descriptor->name, descriptor->constant_values, out_error);
  if (!function) return nil;
  function->options = descriptor->options;
  if (descriptor->specialized_name)
    rt_replace(&function->name, objc_retain(descriptor->specialized_name));
  return function;
}

MTLFunctionDescriptor* mtl_describe_function(NSString* name, MTLFunctionConstantValues* values) {
  MTLFunctionDescriptor* descriptor = ns_temporary(&MTLFunctionDescriptor_class);
  descriptor->name = rt_copy(name);
  descriptor->constant_values = rt_copy(values);
  return descriptor;
}

galvan_status_t mtl_function_kernel(MTLFunction* self, galvan_kernel_t** out_kernel) {
  *out_kernel = self->kernel;
  if (*out_kernel) return NULL;
  size_t count = ns_count(self->constants);
  galvan_constant_t* constants = sdk_resize(NULL, count, sizeof *constants);
  for (size_t i = 0; i < count; i++) {
    constants[i] = (galvan_constant_t){ns_text(self->constants->objects.items[i]),
                                       ns_text(self->constants->entries.items[i].value)};
  }
  galvan_kernel_t *kernel, *earlier = NULL;
  galvan_status_t status = galvan_kernel_create(
      self->library->library, self->entry->name,
      GALVAN_OPTIONS(galvan_kernel_options_t, .constants = constants, .constant_count = count),
      &kernel);
  free(constants);
  if (!atomic_compare_exchange_strong(&self->kernel, &earlier, kernel))
    galvan_kernel_release(kernel);
  *out_kernel = self->kernel;
  return status;
}

// Building for the metal driver finds the constants that a kernel reaches, and compiles nothing.
NSDictionary* mtl_function_constants(MTLFunction* self) {
  galvan_compile_options_t options = {sizeof options, .placeholders = true};
  galvan_binary_t* binary;
  mtl_check(galvan_driver_create(galvan_backend_find("metal"), NULL, &options.driver),
            "functionConstantsDictionary");
  mtl_check(galvan_library_compile(self->library->library, self->entry->name, &options, &binary),
            "functionConstantsDictionary");
  const galvan_kernel_info_t* kernel = galvan_binary_info(binary);
  NSDictionary* constants = ns_temporary(&NSDictionary_class);
  for (uint32_t i = 0; i < kernel->constant_count; i++) {
    const galvan_constant_info_t* info = kernel->constants[i];
    MTLFunctionConstant* constant = ns_temporary(&MTLFunctionConstant_class);
    constant->name = objc_retain(ns_string(info->name));
    constant->type = type_of(info);
    constant->index = info->index;
    constant->required = (BOOL)!info->is_optional;
    ns_dictionary_add(constants, &(id){constant}, &(id){constant->name}, 1);
  }
  galvan_binary_release(binary);
  galvan_driver_release(options.driver);
  return constants;
}

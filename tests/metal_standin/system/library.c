// Libraries, functions and pipeline states, compiled by the cpu driver.
#include <stdio.h>

#include "base/file.h"
#include "metal_standin/system/gpu.h"
#include "msl/scan/module.h"

#define FIXTURE_MARK "standin-fixture:"

typedef struct library_t {
  galvan_library_t* for_cpu;
  gv_module_t* module;
} library_t;

static void report_status(value_t argument, galvan_status_t status) {
  report_error(argument, "MTLLibraryErrorCompileFailure", galvan_status_message(status));
  galvan_status_free(status);
}

// Libraries ---------------------------------------------------------------------------------------

static void destroy_library(object_t* object) {
  library_t* library = object->data;
  galvan_library_release(library->for_cpu);
  if (library->module) gv_module_destroy(library->module);
}

// Input that holds "standin-fixture:NAME" stands for fixtures/NAME.metal. Gives NULL for any other.
static object_t* new_fixture_source(const object_t* input) {
  const char* mark =
      memmem(input->data, get(input, "size").number, FIXTURE_MARK, strlen(FIXTURE_MARK));
  if (!mark) return NULL;
  const char* name = mark + strlen(FIXTURE_MARK);
  char path[4096];
  snprintf(path, sizeof path, "%s/fixtures/%.*s.metal", STANDIN_SOURCE_DIRECTORY,
           (int)strspn(name, "abcdefghijklmnopqrstuvwxyz_"), name);
  galvan_blob_t text;
  expect_success(gv_file_read(path, SIZE_MAX, &text));
  object_t* source = new_string(text.data);
  galvan_blob_free(&text);
  return source;
}

static galvan_math_t math_of(const object_t* options) {
  const property_t* mode = options ? find_property(options, "setMathMode:") : NULL;
  const property_t* is_fast = options ? find_property(options, "setFastMathEnabled:") : NULL;
  if (!mode) return !is_fast || is_fast->value.number ? GALVAN_MATH_FAST : GALVAN_MATH_SAFE;
  if (mode->value.number == constant("MTLMathModeSafe")) return GALVAN_MATH_SAFE;
  return mode->value.number == constant("MTLMathModeFast") ? GALVAN_MATH_FAST : GALVAN_MATH_RELAXED;
}

static object_t* new_library(object_t* device, const object_t* source, object_t* options,
                             value_t error) {
  object_t* object = create("MTLLibrary", sizeof(library_t), destroy_library);
  library_t* library = object->data;
  galvan_library_options_t settings = {sizeof settings, .path = "program_source",
                                       .math = math_of(options)};
  uint64_t language = options ? get(options, "setLanguageVersion:").number : 0;
  settings.std = (galvan_std_t)(100 * (language >> 16) + 10 * (language & 0xffff));
  gv_preprocess_input_t input = {source->data, get(source, "size").number, &settings};
  galvan_status_t status = gv_module_create(&input, &library->module);
  if (!status)
    status = galvan_library_create(cpu(), input.text, input.size, &settings, &library->for_cpu);
  if (status) {
    report_status(error, status);
    release(object);
    return NULL;
  }
  object_t* names = new_array();
  for (size_t i = galvan_library_entry_count(library->for_cpu); i-- > 0;) {
    append(names, new_string(galvan_library_entry_at(library->for_cpu, i)->name));
  }
  put_object(object, "functionNames", names);
  put_object(object, "device", retain(device));
  put_number(object, "language", language);
  put_number(object, "logs", options ? get(options, "setEnableLogging:").number : 0);
  report_error(error, "MTLLibraryErrorCompileWarning", "Compilation succeeded with warnings");
  return object;
}

static void new_from_source(message_t* message) {
  const value_t* arguments = message->arguments;
  object_t* fixture = autorelease(new_fixture_source(arguments[0].object));
  message->result.object = new_library(message->self, fixture ? fixture : arguments[0].object,
                                       arguments[1].object, arguments[2]);
}

static void new_from_data(message_t* message) {
  const object_t* data = message->arguments[0].object;
  object_t* fixture = autorelease(new_fixture_source(data));
  if (fixture && strncmp(data->data, "MTLB", 4) == 0) {
    message->result.object = new_library(message->self, fixture, NULL, message->arguments[1]);
  } else {
    report_error(message->arguments[1], "MTLLibraryErrorInternal", "Invalid library file");
  }
}

// Functions ---------------------------------------------------------------------------------------

static object_t* new_constant(const galvan_constant_info_t* info) {
  object_t* object = create("MTLFunctionConstant", 0, NULL);
  put_object(object, "name", new_string(info->name));
  put_number(object, "index", info->index);
  put_number(object, "type", vector_data_type(info->scalar, info->count));
  put_number(object, "required", !info->is_optional);
  put_number(object, "scalar", info->scalar);
  put_number(object, "width", info->count);
  return object;
}

static object_t* new_constant_list(const gv_module_t* module, const char* name) {
  object_t* list = new_array();
  if (!gv_module_constant_at(module, 0)) return list;
  gv_arena_t arena = {0};
  const galvan_constant_info_t* const* constants;
  size_t count;
  galvan_features_t features;
  galvan_status_t status = gv_module_reach(module, name, &arena, &constants, &count, &features);
  while (!status && count) append(list, new_constant(constants[--count]));
  galvan_status_free(status);  // Making the pipeline state reports it.
  gv_arena_free(&arena);
  return list;
}

static object_t* constants_of(const object_t* function) {
  return get(get(function, "functionConstantsDictionary").object, "allValues").object;
}

static void new_function(message_t* message) {
  const library_t* library = message->self->data;
  object_t* name = message->arguments[0].object;
  size_t index;
  galvan_status_t status = galvan_library_find_entry(library->for_cpu, name->data, &index);
  galvan_status_free(status);
  if (status) return;
  object_t* function = message->result.object = create("MTLFunction", 0, NULL);
  object_t* dictionary = create("NSDictionary", 0, NULL);
  put_object(dictionary, "allValues", new_constant_list(library->module, name->data));
  put_object(function, "functionConstantsDictionary", dictionary);
  put_object(function, "name", retain(name));
  put_object(function, "library", retain(message->self));
  put_object(function, "device", retain(get(message->self, "device").object));
  bool is_vertex = strncmp(name->data, "vertex_", 7) == 0;  // The cpu driver has only kernels.
  put_number(function, "functionType",
             constant(is_vertex ? "MTLFunctionTypeVertex" : "MTLFunctionTypeKernel"));
}

// The bytes that a value of `data_type` takes.
static size_t size_of_constant(uint64_t data_type) {
  for (galvan_scalar_t scalar = GALVAN_SCALAR_BOOL; galvan_scalar_size(scalar); ++scalar) {
    for (uint32_t count = 1; count <= 4; ++count) {
      if (vector_data_type(scalar, count) == data_type) return count * galvan_scalar_size(scalar);
    }
  }
  fail("a function constant must be a scalar or a vector");
}

static void set_constant(message_t* message) {
  const value_t* arguments = message->arguments;
  object_t* value =
      new_bytes("NSData", arguments[0].pointer, size_of_constant(arguments[1].number));
  put_number(value, "type", arguments[1].number);
  put_number(value, "index", arguments[2].number);
  if (!find_property(message->self, "values")) put_object(message->self, "values", new_array());
  append(get(message->self, "values").object, value);
}

static int format_scalar(char* text, size_t size, galvan_scalar_t scalar, const void* data) {
  long long wide = 0;
  memcpy(&wide, data, galvan_scalar_size(scalar));
  if (scalar == GALVAN_SCALAR_BOOL) return snprintf(text, size, "%s,", wide ? "true" : "false");
  if (scalar == GALVAN_SCALAR_INT64) return snprintf(text, size, "%lld,", wide);
  if (scalar == GALVAN_SCALAR_UINT64)
    return snprintf(text, size, "%llu,", (unsigned long long)wide);
  return snprintf(text, size, "%.17g,", galvan_scalar_load(scalar, data));
}

// Gives the constant its value as text, for the cpu driver.
static void assign(object_t* wanted, const object_t* values) {
  for (size_t i = 0; values && i < count_of(values); ++i) {
    const object_t* value = item_at(values, i);
    if (get(value, "index").number != get(wanted, "index").number) continue;
    require(get(value, "type").number == get(wanted, "type").number,
            "a function constant was given a value of another type");
    galvan_scalar_t scalar = (galvan_scalar_t)get(wanted, "scalar").number;
    char text[128];
    size_t used = 0;
    for (size_t lane = 0; lane < get(wanted, "width").number; ++lane) {
      used += (size_t)format_scalar(text + used, sizeof text - used, scalar,
                                    (const char*)value->data + lane * galvan_scalar_size(scalar));
    }
    put_object(wanted, "value", new_bytes("NSString", text, used - 1));
  }
  require(find_property(wanted, "value") || !get(wanted, "required").number,
          "a required function constant has no value");
}

static void new_specialized_function(message_t* message) {
  new_function(message);
  object_t* function = message->result.object;
  if (!function) {
    report_error(message->arguments[2], "MTLLibraryErrorFunctionNotFound", "Function not found");
    return;
  }
  for (size_t i = 0; i < count_of(constants_of(function)); ++i) {
    assign(item_at(constants_of(function), i), get(message->arguments[1].object, "values").object);
  }
  put_number(function, "is specialized", true);
}

// Pipeline states ---------------------------------------------------------------------------------

static galvan_status_t compile(const object_t* function, galvan_kernel_t** out_kernel) {
  const object_t* list = constants_of(function);
  require(count_of(list) == 0 || get(function, "is specialized").number,
          "a function with constants must be specialised before it makes a pipeline state");
  galvan_constant_t* constants = calloc(count_of(list) + 1, sizeof *constants);
  galvan_kernel_options_t options = {.constants = constants};
  for (size_t i = 0; i < count_of(list); ++i) {
    const object_t* value = get(item_at(list, i), "value").object;
    if (!value) continue;
    constants[options.constant_count++] =
        (galvan_constant_t){get(item_at(list, i), "name").object->data, value->data};
  }
  const library_t* library = get(function, "library").object->data;
  const char* name = get(function, "name").object->data;
  unlock();
  galvan_status_t status = galvan_kernel_create(library->for_cpu, name, &options, out_kernel);
  lock();
  free(constants);
  return status;
}

static galvan_status_t check_support(const object_t* function, const galvan_kernel_info_t* info) {
  const object_t* device = get(function, "device").object;
  uint64_t language = get(get(function, "library").object, "language").number;
  for (galvan_features_t feature = 1; feature < GALVAN_FEATURE_DEVICE_ADDRESSES; feature <<= 1) {
    bool is_too_new =
        feature == GALVAN_FEATURE_BFLOAT &&
        (is_paravirtual(device) || (language && language < constant("MTLLanguageVersion3_1")));
    if (!(info->features & feature) ||
        (device_has(device, galvan_feature_name(feature)) && !is_too_new))
      continue;
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "AIR builtin function was called but no definition was found");
  }
  if (info->static_threadgroup_memory <= get(device, "maxThreadgroupMemoryLength").number)
    return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED, "Threadgroup memory size exceeds the maximum");
}

static void destroy_pipeline(object_t* pipeline) { galvan_kernel_release(kernel_of(pipeline)); }

static void new_pipeline(message_t* message) {
  const value_t* arguments = message->arguments;
  const object_t* function = arguments[0].object;
  require(get(function, "device").object == message->self, "the function is of another device");
  require(get(function, "functionType").number == constant("MTLFunctionTypeKernel"),
          "the function is not a kernel");
  galvan_kernel_t* kernel = NULL;
  galvan_status_t status = compile(function, &kernel);
  if (!status) status = check_support(function, galvan_kernel_info(kernel));
  if (status) {
    galvan_kernel_release(kernel);
    report_status(arguments[3], status);
    return;
  }
  const galvan_kernel_info_t* info = galvan_kernel_info(kernel);
  galvan_size_t required = info->required_group_size;
  object_t* pipeline = message->result.object =
      create("MTLComputePipelineState", 0, destroy_pipeline);
  put(pipeline, "kernel", (value_t){.pointer = kernel});
  put_object(pipeline, "device", retain(message->self));
  put_object(pipeline, "label", NULL);
  put_number(pipeline, "logs", get(get(function, "library").object, "logs").number);
  put_number(pipeline, "maxTotalThreadsPerThreadgroup", info->max_threads_per_threadgroup);
  put_number(pipeline, "threadExecutionWidth", info->simd_width);
  put_number(pipeline, "staticThreadgroupMemoryLength", info->static_threadgroup_memory);
  put(pipeline, "requiredThreadsPerThreadgroup", (value_t){{required.x, required.y, required.z}});
  if (!arguments[2].pointer) return;
  require(arguments[1].number == (constant("MTLPipelineOptionBindingInfo") |
                                  constant("MTLPipelineOptionBufferTypeInfo")),
          "the stand-in plays only reflection with bindings and types");
  *(object_t**)arguments[2].pointer = autorelease(new_reflection(info));
}

const handler_t library_handlers[] = {
    {"MTLDevice", "newLibraryWithSource:options:error:", new_from_source},
    {"MTLDevice", "newLibraryWithData:error:", new_from_data},
    {"MTLLibrary", "newFunctionWithName:", new_function},
    {"MTLLibrary", "newFunctionWithName:constantValues:error:", new_specialized_function},
    {"MTLFunctionConstantValues", "setConstantValue:type:atIndex:", set_constant},
    {"MTLDevice", "newComputePipelineStateWithFunction:options:reflection:error:", new_pipeline},
    {0},
};

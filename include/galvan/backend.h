// Writing a driver: the table of functions behind one. Programs that only run kernels do not need
// this header.
//
// Galvan checks every argument, orders all work, caches memory and binaries, and keeps objects
// alive while work uses them, so a backend trusts what it is given. Its own objects are `void*`
// states, destroyed before the state that they were made from. Unless a function says otherwise it
// can be called from several threads at once.
//
// The table's `struct_size` tells Galvan which release a backend was built for. It reads the
// backend's structs as that release had them, and sends it no kind of command or argument that came
// later. What Galvan passes by pointer can grow, so forward such a pointer, never a copy.
#ifndef GALVAN_BACKEND_H
#define GALVAN_BACKEND_H

#include "galvan/allocator.h"
#include "galvan/driver.h"
#include "galvan/kernel.h"
#include "galvan/queue.h"
#include "galvan/sampler.h"

// Devices -----------------------------------------------------------------------------------------

// A URI key that the backend accepts.
typedef struct galvan_backend_key_t {
  const char* name;
  bool is_text;  // Otherwise Galvan checks that the value is an integer within the bounds.
  uint64_t minimum;
  uint64_t maximum;
} galvan_backend_key_t;

typedef struct galvan_backend_setting_t {
  const char* text;  // NULL if the key was not given.
  uint64_t number;
} galvan_backend_setting_t;

typedef struct galvan_backend_device_config_t {
  size_t ordinal;
  const galvan_backend_setting_t* settings;  // One for each of the backend's keys, in order.
  uint64_t timeout_ns;  // A synchronous backend stops a dispatch that runs longer.
  galvan_log_fn_t log;
  void* log_user_data;
} galvan_backend_device_config_t;

// Memory ------------------------------------------------------------------------------------------

typedef struct galvan_backend_memory_t {
  void* state;
  void* contents;    // The host's pointer, or NULL.
  uint64_t address;  // The device's pointer, or 0 if it has none.
} galvan_backend_memory_t;

typedef struct galvan_backend_memory_request_t {
  uint64_t size;  // Never 0 for new memory.
  galvan_storage_t storage;
  void* wrap;              // Use this host memory,
  galvan_native_t native;  // or this handle, instead of allocating.
  bool read_only;
} galvan_backend_memory_request_t;

// Bytes of device memory. Inside a command, a span with a nonzero `slot` is relative to the binding
// table: pass every span through galvan_backend_resolve.
typedef struct galvan_backend_span_t {
  const galvan_backend_memory_t* memory;  // NULL for an absent or null argument.
  uint64_t offset;
  uint64_t length;
  uint32_t slot;
  galvan_access_t access;
} galvan_backend_span_t;

// Textures ----------------------------------------------------------------------------------------

// Galvan fills in all but the first three members, and keeps it as long as the texture.
typedef struct galvan_backend_texture_t {
  void* state;
  uint64_t id;             // For argument buffers, or 0 if it has none.
  bool kernels_only_read;  // They cannot write it on this device.
  galvan_texture_info_t info;
  galvan_native_t native;  // If set, import this, and fill in `info` too.
  // If it has memory, the texels are these bytes.
  galvan_backend_span_t span;
  uint64_t row_pitch;
  // For a view: the texture that it is of, which is never a view itself, and what it shows of that.
  const struct galvan_backend_texture_t* parent;
  uint32_t first_level, first_slice;
  char swizzle[5];  // Four of "rgba01".
  void* layout;     // Private to the built-in backends.
} galvan_backend_texture_t;

typedef struct galvan_backend_sampler_t {
  void* state;
  uint64_t id;
  galvan_sampler_options_t options;
} galvan_backend_sampler_t;

// Kernels -----------------------------------------------------------------------------------------

// A library as a backend with its own compiler gets it.
typedef struct galvan_backend_source_t {
  const char* data;  // MSL with its local includes and defines written into it, or a .metallib.
  size_t size;
  bool is_metallib;
  galvan_math_t math;
  galvan_native_t native;  // If set, there is no `data`.
  galvan_std_t std;
} galvan_backend_source_t;

// What such a backend found in a library. It lives as long as `state`.
typedef struct galvan_backend_library_t {
  void* state;
  const char* const* entry_names;
  size_t entry_count;
  const galvan_constant_info_t* const* constants;
  size_t constant_count;
} galvan_backend_library_t;

typedef struct galvan_backend_constant_t {
  const galvan_constant_info_t* info;
  unsigned char value[32];  // As it would lie in memory.
} galvan_backend_constant_t;

// A backend can build a kernel in several ways, to suit its dispatches. Variant 0 is built first.
// The general variant must run every valid dispatch: it is the one in bundles.
#define GALVAN_VARIANT_GENERAL UINT64_MAX

typedef struct galvan_backend_kernel_request_t {
  const char* name;
  const galvan_backend_constant_t* constants;
  size_t constant_count;
  galvan_math_t math;
  bool debug;
  const char* arch;
  uint64_t variant;
  void* library;           // The state from `library_load`, if the backend has that.
  galvan_native_t native;  // If set, import this instead.
  const void* module;      // Galvan's parse of the source, private to the built-in backends.
  const void* snapshot;    // The source with its includes, also private to them.
  // For each parameter, what the kernel may assume of its texture or sampler; private too.
  const uint64_t* traits;
  size_t trait_count;
} galvan_backend_kernel_request_t;

// Work --------------------------------------------------------------------------------------------

// A TEXTURE or a SAMPLER has the backend's struct in `bytes`, or NULL for a null texture.
typedef struct galvan_backend_argument_t {
  galvan_argument_kind_t kind;  // A null argument comes as a BUFFER without memory.
  uint32_t index;
  galvan_backend_span_t span;
  const void* bytes;  // Aligned to 32, and followed by zeros up to the next multiple of 32.
  size_t size;        // Exactly that of `bytes`; that of threadgroup memory is rounded up to 16.
} galvan_backend_argument_t;

typedef struct galvan_backend_texture_use_t {
  const galvan_backend_texture_t* texture;
  const galvan_parameter_t* parameter;  // NULL if the kernel reaches it through its id,
  uint64_t id;                          // which is this.
  galvan_access_t access;
} galvan_backend_texture_use_t;

typedef struct galvan_backend_dispatch_t {
  void* kernel;
  const galvan_kernel_info_t* info;
  // One for each of `info->parameters`, in order; as the caller gave them if there is no
  // reflection.
  const galvan_backend_argument_t* arguments;
  size_t argument_count;
  galvan_grid_kind_t grid_kind;  // THREADS only if some threadgroup is partial.
  galvan_size_t threads;         // Neither this nor `groups` is known for an indirect grid.
  galvan_size_t groups;
  galvan_size_t group_size;
  galvan_backend_span_t counts;
  const galvan_backend_span_t* uses;
  size_t use_count;
  const galvan_backend_texture_use_t* textures;  // All that it has, arguments included.
  size_t texture_count;
} galvan_backend_dispatch_t;

// A batch of row-major matrices. The span starts at the first element and is aligned to it.
typedef struct galvan_backend_matrix_t {
  galvan_backend_span_t span;
  bool is_transposed;     // Memory holds the transpose. Never so for a product's result.
  uint64_t row_stride;    // Elements between the rows in memory: at least a row's length.
  uint64_t batch_stride;  // Elements between matrices; 0 repeats one, but never in a result.
} galvan_backend_matrix_t;

// c (m by n) = alpha * a (m by k) * b (k by n) + beta * c, summed in float and with all of float's
// precision. No extent is 0, and extents and row strides fit in an int32_t. If `beta` is 0, what
// `c` held does not matter, even NaN.
typedef struct galvan_backend_matmul_t {
  galvan_scalar_t scalar;  // FLOAT32, FLOAT16 or BFLOAT16.
  uint32_t m, n, k, batch_count;
  float alpha, beta;
  galvan_backend_matrix_t a, b, c;
} galvan_backend_matmul_t;

// One side of a copy of texels. In memory, which is the command's `source` or `target`, they lie in
// rows and planes from the span's start.
typedef struct galvan_backend_texels_t {
  const galvan_backend_texture_t* texture;  // NULL for a buffer.
  uint32_t level;
  galvan_size_t origin;
  uint64_t row_pitch, plane_pitch;
} galvan_backend_texels_t;

typedef struct galvan_backend_texel_copy_t {
  galvan_backend_texels_t source, target;
  galvan_size_t size;
  uint32_t texel_size;
} galvan_backend_texel_copy_t;

typedef enum galvan_backend_command_kind_t {
  GALVAN_COMMAND_NOTHING = 0,  // An empty grid or range.
  GALVAN_COMMAND_DISPATCH = 1,
  GALVAN_COMMAND_FILL = 2,
  GALVAN_COMMAND_COPY = 3,
  GALVAN_COMMAND_UPDATE = 4,
  GALVAN_COMMAND_MATMUL = 5,  // Only one that `matmul_accepts` accepted.
  GALVAN_COMMAND_COPY_TEXELS = 6,
  GALVAN_COMMAND_GENERATE_MIPMAPS = 7,  // Of the texture in `texels->target`.
} galvan_backend_command_kind_t;

typedef struct galvan_backend_command_t {
  const struct galvan_backend_command_t* next;
  galvan_backend_command_kind_t kind;
  // It may run at the same time as the commands back to, and including, the last one without this
  // flag. Otherwise it starts after all earlier commands have ended.
  bool may_overlap;
  const galvan_backend_dispatch_t* dispatch;
  galvan_backend_span_t source;  // A copy moves `source`'s length; a bound slot can make that 0.
  galvan_backend_span_t target;
  const void* data;  // An update's bytes, or a fill's pattern.
  size_t data_size;
  const galvan_backend_matmul_t* matmul;
  const galvan_backend_texel_copy_t* texels;
  bool is_concurrent;  // The caller says that it needs no barrier before it.
} galvan_backend_command_t;

// One submission. All that it points to stays valid until it has ended.
typedef struct galvan_backend_work_t {
  uint64_t serial;  // Rises by one with each work given to the queue, from 1.
  const galvan_backend_command_t* commands;
  size_t command_count;
  const galvan_backend_span_t* bindings;
  size_t binding_count;
  galvan_timing_t* timings;  // If set, fill one for each command before the work ends.
  // For a command buffer, a place that starts as NULL where the backend can keep a lowered form of
  // the commands; NULL for other work. No two `queue_execute` calls share it at the same time.
  void** lowered;
  bool is_awaited;  // The host acts on its end, and should not have to wait for later work's.
} galvan_backend_work_t;

static inline galvan_backend_span_t galvan_backend_resolve(const galvan_backend_work_t* work,
                                                           galvan_backend_span_t span) {
  if (span.slot == 0) return span;
  const galvan_backend_span_t* bound = &work->bindings[span.slot - 1];
  if (span.length == GALVAN_WHOLE) span.length = bound->length - span.offset;
  span.memory = bound->memory;
  span.offset += bound->offset;
  span.slot = 0;
  return span;
}

// The table ---------------------------------------------------------------------------------------

struct galvan_backend_t {
  size_t struct_size;
  const char* name;
  const galvan_backend_key_t* keys;
  size_t key_count;

  // Must be cheap, and must succeed without devices: load libraries on first use.
  galvan_status_t (*driver_create)(void* user_data, void** out_driver);
  void (*driver_destroy)(void* driver);
  // Called until it succeeds once. The infos live as long as the driver; the first is the default.
  // Galvan fills in their `driver` and `ordinal`.
  galvan_status_t (*driver_enumerate)(void* driver, const galvan_device_info_t* const** out_infos,
                                      size_t* out_count);
  // Optional. The id of the device behind a native handle.
  galvan_status_t (*driver_identify)(void* driver, galvan_native_t native, uint64_t* out_id);

  galvan_status_t (*device_create)(void* driver, const galvan_backend_device_config_t* config,
                                   void** out_device);
  void (*device_destroy)(void* device);
  // Optional. `state` is that of the object to which `kind` belongs; for a buffer it is the
  // galvan_backend_memory_t, and for a texture the galvan_backend_texture_t. Returns false if there
  // is no such handle.
  bool (*native_handle)(void* state, galvan_native_kind_t kind, void** out_handle);

  galvan_status_t (*memory_create)(void* device, const galvan_backend_memory_request_t* request,
                                   galvan_backend_memory_t* out_memory);
  void (*memory_destroy)(void* device, const galvan_backend_memory_t* memory);
  // Optional if all memory has `contents`. Blocking copies between the host and memory without
  // `contents`, which no work is using.
  galvan_status_t (*memory_read)(void* device, galvan_backend_span_t source, void* data);
  galvan_status_t (*memory_write)(void* device, galvan_backend_span_t target, const void* data);

  // A backend with kernels has `kernel_load` and `kernel_destroy`. It also has either the next two
  // functions, and compiles whole libraries on the device, or `compile` and the three functions
  // after it, and builds one cacheable binary for each kernel.
  galvan_status_t (*library_load)(void* device, const galvan_backend_source_t* source,
                                  galvan_backend_library_t* out_library);
  void (*library_destroy)(void* device, void* library);

  galvan_status_t (*compile)(void* driver, const galvan_backend_kernel_request_t* request,
                             galvan_blob_t* out_binary);
  galvan_status_t (*translate)(void* driver, const galvan_backend_kernel_request_t* request,
                               galvan_blob_t* out_text);
  // Text that changes whenever `compile` could give another result for the same request: the
  // compiler's version, and what `arch` means on this machine. Starts no process. Refuses an
  // unknown `arch`, and can return UNAVAILABLE if there is no compiler.
  galvan_status_t (*compiler_identity)(void* driver, const char* arch, galvan_blob_t* out_text);
  // The arch to compile for `device`, or for bundles if that is NULL. Lives as long as the device,
  // or the driver.
  const char* (*default_arch)(void* driver, void* device);
  // Optional. Whether the device can run a bundle's binary for `arch`; by default, only its own.
  bool (*device_accepts)(void* device, const char* arch);

  // Loads `binary`, or builds the kernel from `request->library` or `request->native`. `*info` is
  // the binary's reflection, and stays valid. Without a binary it is NULL, and the backend points
  // it at reflection of its own that lives as long as the kernel.
  galvan_status_t (*kernel_load)(void* device, const galvan_backend_kernel_request_t* request,
                                 const void* binary, size_t binary_size,
                                 const galvan_kernel_info_t** info, void** out_kernel);
  void (*kernel_destroy)(void* device, void* kernel);
  // Optional. The variant to run `dispatch` with, whose `kernel` is variant 0.
  uint64_t (*kernel_variant)(const galvan_backend_dispatch_t* dispatch);

  galvan_status_t (*queue_create)(void* device, galvan_native_t native, void** out_queue);
  void (*queue_destroy)(void* queue);
  // Starts `work` after all earlier work of the queue. One call at a time for each queue. An error
  // means that the work has ended, and failed. Without `queue_await` the backend is synchronous:
  // this returns when the work has ended, and Galvan chooses the thread that calls it.
  galvan_status_t (*queue_execute)(void* queue, const galvan_backend_work_t* work);
  // Blocks until the work `serial` has ended or `timeout_ns` has passed, which is no error, and
  // gives the highest serial known to have ended. If a work failed it returns that error, once,
  // and gives that work's serial. DEVICE_LOST ends all of the device's work. One call at a time
  // for each queue, but it can run beside `queue_execute`.
  galvan_status_t (*queue_await)(void* queue, uint64_t serial, uint64_t timeout_ns,
                                 uint64_t* out_ended);
  // Optional. Frees what `queue_execute` left in `lowered`.
  void (*lowered_destroy)(void* device, void* lowered);

  // Optional. Whether the vendor's library is here and can do this product, whose spans are not
  // set yet. Called when it is recorded. Galvan's own kernel does what is declined.
  bool (*matmul_accepts)(void* device, const galvan_backend_matmul_t* matmul);

  // Optional, for a synchronous backend. Makes the `queue_execute` that was given `work` return
  // soon, with any status. It is called again and again until that has, and must not block.
  void (*queue_cancel)(void* queue, const galvan_backend_work_t* work);

  // Optional. A backend that has these has textures, and runs the two commands for them.
  galvan_status_t (*texture_create)(void* device, galvan_backend_texture_t* texture);
  void (*texture_destroy)(void* device, const galvan_backend_texture_t* texture);
  galvan_status_t (*sampler_create)(void* device, galvan_backend_sampler_t* sampler);
  void (*sampler_destroy)(void* device, const galvan_backend_sampler_t* sampler);
  // For the built-in backends whose kernels Galvan compiles. Galvan then lays textures out in their
  // memory, makes samplers, passes both as BYTES, and generates mipmaps itself.
  bool has_plain_textures;

  // Optional. A new buffer is about to use this memory, and leaves its first `size` bytes
  // unwritten. A device that returns true gets this call for every buffer, so none of its memory
  // passes from one buffer to the next while work still uses it.
  bool (*memory_renew)(void* device, const galvan_backend_memory_t* memory, uint64_t size);
};

#endif  // GALVAN_BACKEND_H

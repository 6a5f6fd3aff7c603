// What the stand-in's buffers, libraries, encoders and queues know of each other.
#ifndef GALVAN_TESTS_METAL_STANDIN_SYSTEM_GPU_H
#define GALVAN_TESTS_METAL_STANDIN_SYSTEM_GPU_H

#include "metal_standin/system/standin.h"

#define SLOTS 31
#define TEXTURE_SLOTS 128
#define SAMPLER_SLOTS 16

// buffer.c ----------------------------------------------------------------------------------------

typedef struct buffer_t {
  uint64_t length;
  uint64_t mapped_length;
  char* bytes;      // The GPU's copy, for blits.
  char* address;    // The same memory for kernels, which fault on it unless it is resident.
  char* host_copy;  // Of a managed buffer.
  bool is_wrapped;
  bool is_untracked;
  size_t readers, writers;  // The running dispatches for which it is resident.
  size_t unfinished_encoders;
  galvan_buffer_t* for_kernels;
} buffer_t;

static inline buffer_t* buffer_of(const object_t* object) { return object->data; }
static inline bool is_buffer(const object_t* object) {
  return is_kind_of(object->owner, "MTLBuffer");
}

// `change` is 1 before a dispatch and -1 after it.
void change_residency(object_t* object, bool is_writable, int change);

// library.c and reflection.c ----------------------------------------------------------------------

static inline galvan_kernel_t* kernel_of(const object_t* pipeline) {
  return get(pipeline, "kernel").pointer;
}

// The cpu driver cannot tell which parameters a kernel uses, so tests say it with their names:
// Metal reports those named "unused..." as such, and leaves out those named "dropped...".
bool is_used(const galvan_parameter_t* parameter);

object_t* new_reflection(const galvan_kernel_info_t* info);
uint64_t vector_data_type(galvan_scalar_t scalar, uint32_t count);

// encoder.c ---------------------------------------------------------------------------------------

typedef struct binding_t {
  object_t* object;  // An MTLBuffer, the NSData of inline bytes, or nil.
  uint64_t offset;
  bool is_nil;  // It was set to nil, rather than never set.
} binding_t;

typedef struct bindings_t {
  object_t* pipeline;
  binding_t buffers[SLOTS];
  uint64_t threadgroup_lengths[SLOTS];
  binding_t textures[TEXTURE_SLOTS];
  object_t* samplers[SAMPLER_SLOTS];
} bindings_t;

typedef struct command_t {
  enum {
    COMMAND_DISPATCH,
    COMMAND_FILL,
    COMMAND_COPY,
    COMMAND_SYNCHRONIZE,
    COMMAND_PRODUCT,
    COMMAND_TEXELS
  } kind;
  bool follows_barrier;
  bindings_t bindings;
  size_t resident_count;  // How many of its encoder's `residents` came before it.
  galvan_grid_t grid;
  galvan_size_t group_size;
  binding_t source;  // Or an indirect grid's counts.
  binding_t target;
  uint64_t length;             // Or the pitch of a buffer's rows of texels.
  galvan_region_t regions[2];  // Of the source and the target, where they are textures.
  uint8_t value;
  object_t* product;  // An array of the MPS kernel and its three matrices.
} command_t;

typedef struct resident_t {
  object_t* resource;
  bool is_writable;
} resident_t;

typedef struct encoder_t {
  object_t* command_buffer;  // NULL once it has ended.
  bool is_concurrent;
  bool has_barrier;  // Since the last command.
  bool has_waited;   // For a fence.
  bindings_t bindings;
  command_t* commands;
  size_t command_count;
  resident_t* residents;
  size_t resident_count;
  object_t* retained;   // An array of all that its commands use.
  object_t* untracked;  // The untracked buffers among them.
} encoder_t;

// Encodes a product in an encoder of its own, as MPS does. Takes over the reference.
void encode_product(object_t* command_buffer, object_t* product);

void add_texel_command(const message_t* message, command_t command);

// texture.c ---------------------------------------------------------------------------------------

static inline galvan_texture_t* texture_of(const object_t* object) { return *(void**)object->data; }
static inline galvan_sampler_t* sampler_of(const object_t* object) { return *(void**)object->data; }

uint64_t metal_texture_type(galvan_texture_type_t type);

// As change_residency, for the buffer that the texture may lie over.
void change_texture_residency(const object_t* texture, bool is_writable, int change);

void run_texel_command(const command_t* command, galvan_queue_t* queue);

// mps.c -------------------------------------------------------------------------------------------

void run_product(const object_t* product);

// execute.c ---------------------------------------------------------------------------------------

// Runs the encoder's commands. Returns the NSError of one that failed, or NULL.
object_t* execute(const encoder_t* encoder, galvan_queue_t* queue, object_t* log_state);

// Call these two without the lock. `handler` may be NULL.
void deliver_log(object_t* log_state);
void call_log_handler(const block_t* handler, object_t* text);
void log_late(const char* message);

void collect_log(void* user_data, const char* kernel, const char* message);

// queue.c -----------------------------------------------------------------------------------------

extern const char* next_failure;
extern int64_t next_underlying_code;
extern bool gpu_is_paused;

// Adds an encoder to a command buffer, and closes it.
void open_encoder(object_t* object, object_t* encoder);
void close_encoder(object_t* object);

// Whether the command buffer has waited for an event since its last encoder.
bool follows_event(const object_t* command_buffer);

#endif  // GALVAN_TESTS_METAL_STANDIN_SYSTEM_GPU_H

// describe-arguments and describe-cuda-operations: tell LLVM what is certain on this target.
//
//   void @kernel(ptr addrspace(1) %x)     ->  void @kernel(ptr addrspace(1) align 16 %x)
//   load from `constant` memory           ->  the same, with !invariant.load
//   metal.input.thread_index_in_simdgroup ->  the same, with range(0, 32)
//
// The host checks that each binding is aligned for its type. Nothing here depends on the variant.
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cuda/machine.h"
#include "stdlib/texture/layout.h"

#define CAPACITY "cuda.capacity"

// A texture, a sampler and a `constant` reference that is this small travel in the launch, if the
// others leave room.
enum { LARGEST_VALUE = 512, ROOM_FOR_VALUES = 2048 };

static unsigned kind_of(const char* name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

// Arguments ---------------------------------------------------------------------------------------

uint32_t gv_cuda_natural_capacity(LLVMValueRef entry, uint32_t index) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(entry, index + 1, CAPACITY, strlen(CAPACITY));
  if (!attribute) return 0;
  return (uint32_t)strtoul(LLVMGetStringAttributeValue(attribute, &(unsigned){0}), NULL, 10);
}

static uint32_t capacity_for(const galvan_parameter_t* parameter) {
  uint64_t size = parameter->space == GALVAN_SPACE_TEXTURE ? sizeof(gv_texture_layout_t)
                                                           : parameter->type->size;
  bool is_value = parameter->space >= GALVAN_SPACE_TEXTURE ||
                  (parameter->space == GALVAN_SPACE_CONSTANT && parameter->is_reference &&
                   size <= LARGEST_VALUE && parameter->type->alignment <= GV_CUDA_VALUE_ALIGNMENT);
  return is_value ? (uint32_t)gv_align_up(size, GV_CUDA_VALUE_ALIGNMENT) : 0;
}

static void describe_parameter(gv_ir_t* ir, LLVMValueRef entry, uint32_t index,
                               const galvan_parameter_t* parameter, uint32_t* room) {
  uint32_t alignment = parameter->space == GALVAN_SPACE_THREADGROUP
                           ? GV_CUDA_BLOCK_ALIGNMENT
                           : GV_MIN(GV_MAX(parameter->type->alignment, 1), GV_CUDA_VALUE_ALIGNMENT);
  LLVMSetParamAlignment(LLVMGetParam(entry, index), alignment);
  uint32_t capacity = capacity_for(parameter);
  if (capacity == 0 || capacity > *room) return;
  *room -= capacity;
  const char* text = gv_ir_format("%u", capacity);
  LLVMAddAttributeAtIndex(
      entry, index + 1,
      LLVMCreateStringAttribute(ir->context, CAPACITY, strlen(CAPACITY), text, strlen(text)));
}

void gv_cuda_describe_arguments(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  LLVMValueRef entry = LLVMGetNamedFunction(ir->module, GV_IR_ENTRY_NAME);
  uint32_t room = ROOM_FOR_VALUES;
  for (uint32_t i = 0; i < kernel->info.parameter_count; i++) {
    const galvan_parameter_t* parameter = kernel->info.parameters[i];
    if (parameter->type && !parameter->is_absent)
      describe_parameter(ir, entry, i, parameter, &room);
  }
  GV_EACH (function, gv_ir_functions(ir->module)) {
    gv_cuda_describe_function(function);
    if (function != entry) gv_ir_add_attribute(function, "noinline", 0);
  }
  GV_EACH (variable, gv_ir_globals(ir->module)) {
    LLVMSetAlignment(variable, GV_MAX(LLVMGetAlignment(variable), GV_CUDA_VALUE_ALIGNMENT));
  }
  GV_EACH (load, gv_ir_all_instructions(ir->module)) {
    if (LLVMIsALoadInst(load) && gv_ir_space(gv_ir_address(load)) == GV_IR_CONSTANT) {
      gv_ir_set_flag(load, "invariant.load");
    }
  }
}

// Operations --------------------------------------------------------------------------------------

static const struct {
  const char* prefix;
  uint64_t memory;
  bool is_convergent;
} effects[] = {
    {"cuda.all_lanes", 0, false},
    {"cuda.vote", 0, true},
    {"cuda.masked.ballot", 0, true},
    {"cuda.masked.shuffle", 0, true},
    {"cuda.masked.reduce.", 0, true},
    {"cuda.masked.scan.", 0, true},
    {"metal.matrix.multiply", 0, true},
    {"metal.matrix.load", GV_CUDA_READS_ARGUMENTS, true},
    {"metal.matrix.store", GV_CUDA_WRITES_ARGUMENTS, true},
};

static const struct {
  const char* name;
  uint64_t least, end;
} ranges[] = {
    {"metal.input.thread_index_in_simdgroup", 0, GV_CUDA_LANES},
    {"metal.input.thread_index_in_threadgroup", 0, GV_CUDA_MAX_THREADS},
    {"metal.input.thread_position_in_threadgroup", 0, GV_CUDA_MAX_THREADS},
    {"metal.input.threads_per_threadgroup", 1, GV_CUDA_MAX_THREADS + 1},
    {"metal.input.dispatch_threads_per_threadgroup", 1, GV_CUDA_MAX_THREADS + 1},
};

// With its mask among its operands, a SIMD function that nothing reads can go.
static void describe_effects(gv_ir_t* ir, LLVMValueRef function) {
  const char* name = gv_ir_name(function);
  if (strncmp(name, "cuda.", strlen("cuda.")) == 0) {
    gv_ir_add_attribute(function, "nounwind", 0);
    gv_ir_add_attribute(function, "willreturn", 0);
    if (strcmp(name, "cuda.order") != 0) gv_ir_add_attribute(function, "convergent", 0);
  }
  for (size_t i = 0; i < GV_COUNT(effects); i++) {
    if (strncmp(name, effects[i].prefix, strlen(effects[i].prefix)) != 0) continue;
    gv_ir_add_attribute(function, "willreturn", 0);
    gv_ir_add_attribute(function, "memory", effects[i].memory);
    if (!effects[i].is_convergent) gv_ir_remove_attribute(function, "convergent");
  }
  for (size_t i = 0; i < GV_COUNT(ranges); i++) {
    if (strcmp(name, ranges[i].name) != 0) continue;
    LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex,
                            LLVMCreateConstantRangeAttribute(ir->context, kind_of("range"), 32,
                                                             &ranges[i].least, &ranges[i].end));
  }
}

void gv_cuda_describe_operations(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  for (LLVMValueRef function = LLVMGetFirstFunction(ir->module); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function)) describe_effects(ir, function);
  }
}

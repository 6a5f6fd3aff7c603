// Blocks, by clang's Block ABI. One that has been copied to the heap is an ordinary object.
#include "runtime/runtime.h"

// What a block's helpers say of a thing that it has captured.
enum { IS_OBJECT = 3, IS_BLOCK = 7, IS_VARIABLE = 8, IS_WEAK = 16 };

enum { COUNT_MASK = 0xffffff, ON_HEAP = 1 << 24 };

// A `__block` variable. Its value follows.
typedef struct variable_t {
  void* isa;
  struct variable_t* current;  // Itself, or its copy on the heap.
  _Atomic uint32_t flags;
  uint32_t size;
  // If it has RT_BLOCK_HAS_HELPERS:
  void (*move)(struct variable_t* target, struct variable_t* source);
  void (*dispose)(struct variable_t* variable);
} variable_t;

void* _Block_copy(const void* given) {
  NSBlock* block = (NSBlock*)given;
  if (!block || block->flags & RT_BLOCK_IS_GLOBAL) return block;
  if (block->isa == &NSHeapBlock_class) return objc_retain(block);
  size_t size = block->descriptor->size;
  NSBlock* copy = memcpy(rt_create_sized(Nil, size), block, size);
  copy->isa = &NSHeapBlock_class;
  if (block->flags & RT_BLOCK_HAS_HELPERS) block->descriptor->copy(copy, block);
  return copy;
}

void _Block_release(const void* block) {
  if (block && rt_class_of(block) == &NSHeapBlock_class) objc_release((id)block);
}

void rt_block_destroy(NSBlock* block) {
  if (block->flags & RT_BLOCK_HAS_HELPERS) block->descriptor->dispose(block);
}

RT_EXPORT(id, objc_retainBlock, id block) { return _Block_copy(block); }

// The first copy has a reference for the block, and one for the scope of the variable.
static variable_t* retain_variable(variable_t* variable) {
  variable = variable->current;
  if (variable->flags & ON_HEAP) {
    variable->flags++;
    return variable;
  }
  variable_t* copy = memcpy(sdk_allocate(variable->size), variable, variable->size);
  copy->flags = (variable->flags & ~COUNT_MASK) | ON_HEAP | 2;
  copy->current = variable->current = copy;
  if (copy->flags & RT_BLOCK_HAS_HELPERS) copy->move(copy, variable);
  return copy;
}

static void release_variable(variable_t* variable) {
  variable = variable->current;
  if (!(variable->flags & ON_HEAP) || --variable->flags & COUNT_MASK) return;
  if (variable->flags & RT_BLOCK_HAS_HELPERS) variable->dispose(variable);
  free(variable);
}

// Without ARC, a `__block` variable does not own its object. Its helpers pass other kinds.
RT_EXPORT(void, _Block_object_assign, void* target, const void* source, int kind) {
  void **place = target, *captured = (void*)source;
  switch (kind & ~IS_WEAK) {
    case IS_OBJECT: *place = objc_retain(captured); break;
    case IS_BLOCK: *place = _Block_copy(captured); break;
    case IS_VARIABLE: *place = retain_variable(captured); break;
    default: *place = captured;
  }
}

RT_EXPORT(void, _Block_object_dispose, const void* source, int kind) {
  void* captured = (void*)source;
  switch (kind & ~IS_WEAK) {
    case IS_OBJECT: objc_release(captured); break;
    case IS_BLOCK: _Block_release(captured); break;
    case IS_VARIABLE: release_variable(captured); break;
    default: break;
  }
}

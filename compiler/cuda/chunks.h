// Reads and writes 4, 8 or 16 bytes in as few accesses as their address turns out to allow.
#ifndef GALVAN_COMPILER_CUDA_CHUNKS_H
#define GALVAN_COMPILER_CUDA_CHUNKS_H

#include "ir/build.h"

enum { GV_WORD_SIZE = 4, GV_MOST_WORDS = 4 };

typedef struct gv_chunk_t {
  LLVMValueRef address;  // In device or threadgroup memory.
  unsigned size;
  unsigned alignment;  // What is certain, which is less than `size`.
  LLVMValueRef words[GV_MOST_WORDS];
} gv_chunk_t;

// Fills in the words. With an alignment below a word's, it can read up to 7 bytes on either side.
void gv_chunk_load(gv_ir_t* ir, gv_chunk_t* chunk);
// The alignment must be at least a word's.
void gv_chunk_store(gv_ir_t* ir, const gv_chunk_t* chunk);

LLVMValueRef gv_chunk_is_aligned(gv_ir_t* ir, LLVMValueRef address, unsigned alignment);

// Between the words and the value that lies at `offset` in them. One that is put fills whole words.
LLVMValueRef gv_chunk_get(gv_ir_t* ir, const gv_chunk_t* chunk, unsigned offset, LLVMTypeRef type);
void gv_chunk_put(gv_ir_t* ir, gv_chunk_t* chunk, unsigned offset, LLVMValueRef value);

#endif  // GALVAN_COMPILER_CUDA_CHUNKS_H

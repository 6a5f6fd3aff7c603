// Where an instruction of a compiled kernel came from, by its ELF file's DWARF 4 tables.
#ifndef GALVAN_DRIVERS_CPU_SANITIZER_LINES_H
#define GALVAN_DRIVERS_CPU_SANITIZER_LINES_H

#include <stddef.h>
#include <stdint.h>

enum { GV_MAX_FRAMES = 64 };

// In the text that was compiled, from 1.
typedef struct gv_position_t {
  uint32_t line;
  uint32_t column;
} gv_position_t;

// The instruction's own position, then that of each inlined call that it is in, from the inside
// out.
typedef struct gv_frames_t {
  size_t count;
  gv_position_t positions[GV_MAX_FRAMES];
} gv_frames_t;

// `address` counts from the start of the loaded object. Bytes that make no sense give no frames.
void gv_lines_find(const void* binary, size_t size, uint64_t address, gv_frames_t* out_frames);

// How many bytes the object spans once it is loaded.
uint64_t gv_lines_loaded_size(const void* binary, size_t size);

#endif  // GALVAN_DRIVERS_CPU_SANITIZER_LINES_H

// Records for the host, in a block of its memory that it reads when the work has ended.
#pragma once

namespace __galvan {

// gv_cuda_report_block_t.
struct report_block {
  unsigned capacity;
  unsigned used;
  unsigned dropped;
  unsigned trapped;  // One more than the first command that trapped.
};

inline report_block* launch_report_block() {
  return static_cast<report_block*>(global_pointer(shared_launch_frame().header.reports));
}

// An entry is its size, its command and its bytes, in whole words. A size of 0 ends the list.
inline void report(const unsigned char* record, unsigned size) {
  report_block* block = launch_report_block();
  unsigned capacity = block->capacity, entry_size = 8 + (size + 3) / 4 * 4;
  unsigned start = *static_cast<volatile unsigned*>(&block->used);
  if (start < capacity) start = ::atomicAdd(&block->used, entry_size);
  unsigned* entry = reinterpret_cast<unsigned*>(block + 1) + start / 4;
  if (start + entry_size > capacity) {
    if (start < capacity) entry[0] = 0;
    block->dropped = 1;
    return;
  }
  entry[0] = size;
  entry[1] = unsigned(shared_launch_frame().header.command);
#pragma unroll 1
  for (unsigned i = 0; i < size; i += 4) {
    unsigned word = 0;
    for (unsigned j = 0; j < 4 && i + j < size; j++) word |= unsigned(record[i + j]) << 8 * j;
    entry[2 + i / 4] = word;
  }
}

// The hardware's own trap would take down the context, so only the thread stops.
[[noreturn]] inline void trap() {
  if (!(kernel_uses() & launch_uses_frame)) ::__trap();
  report_block* block = launch_report_block();
  if (!*static_cast<volatile unsigned*>(&block->trapped)) {
    ::atomicCAS(&block->trapped, 0u, unsigned(shared_launch_frame().header.command) + 1);
  }
  exit_thread();
}

}  // namespace __galvan

[[noreturn]] inline void __builtin_trap() { __galvan::trap(); }

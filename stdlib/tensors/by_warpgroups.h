// Multiplies with instructions that four SIMD-groups run together, on operands in scratch memory.
//
// The sum goes in stages of 64 steps. While one is multiplied, the next two are being copied. A
// stage holds each operand as it lies in memory, cut into panels whose rows have 64 elements. The
// eight 16-byte chunks of row r are stored in the order of their numbers xor r.
#pragma once

namespace __galvan {

enum { stage_count = 4, stage_depth = 64, row_bytes = 128, chunk_bytes = 16 };

template <class Left, class Right, int Rows, int Columns, int Groups>
constexpr constant bool suits_warpgroups =
    Left::is_in_device&& Right::is_in_device&& Left::has_even_lines&& __is_same(
        typename Left::value_type, typename Right::value_type) &&
    sizeof(typename Left::value_type) == 2 && is_floating<typename Left::value_type> &&
    (Groups == 4 || Groups == 8 || Groups == 16) && Rows % (16 * Groups) == 0 &&
    Columns % 64 == 0 && Columns <= 256 && Rows + Columns <= 384 &&
    Rows* Columns / (32 * Groups) <= (Groups == 16 ? 64 : 128);

// Neighbouring lanes of the hardware copy neighbouring chunks.
inline int copier_index() {
  return (thread_index() & -32) + 4 * row_in_tile() + column_in_tile() / 2;
}

// For rows that are not aligned. `count` of the chunk's elements exist.
inline void copy_slowly(threadgroup uchar* to, const device ushort* from, int count) {
  metal::vec<ushort, 8> chunk = 0;
  __GALVAN_UNROLL
  for (int i = 0; i < 8; i++) {
    if (i < count) chunk[i] = from[i];
  }
  *(threadgroup metal::vec<ushort, 8>*)to = chunk;
}

template <int Lines, int Threads, bool IsAligned, class Operand>
void copy_stage(threadgroup uchar* to, Operand operand, int first_k, int depth) {
  constexpr bool along_k = Operand::runs_along_k;
  constexpr int height = along_k ? Lines : stage_depth, turns = height / (Threads / 8);
  const int2 size =
      along_k ? int2(depth - first_k, operand.lines) : int2(operand.lines, depth - first_k);
  const int own_row = copier_index() / 8, chunk = copier_index() % 8;
  to += own_row * row_bytes + (chunk ^ own_row % 8) * chunk_bytes;
  const device ushort* from = (const device ushort*)operand.data + first_k * operand.k_step() +
                              own_row * operand.stride + 8 * chunk;
  const auto copy = [&](int i) {
    const int row = i % turns * (Threads / 8), panel = i / turns;
    const int count =
        own_row + row < size.y ? metal::clamp(size.x - 64 * panel - 8 * chunk, 0, 8) : 0;
    threadgroup uchar* target = to + (panel * height + row) * row_bytes;
    const device ushort* source = from + row * operand.stride + 64 * panel;
    if constexpr (IsAligned) {
      start_copy(target, (const device uchar*)source, 2 * count);
    } else {
      copy_slowly(target, source, count);
    }
  };
  if constexpr (IsAligned) {
    for_each_element<Lines * 8 / Threads>(copy);
  } else {
    _Pragma("clang loop unroll_count(4)") for (int i = 0; i < Lines * 8 / Threads; i++) copy(i);
  }
}

template <int Lines, int Threads, class Operand>
void copy_stage(threadgroup uchar* to, Operand operand, int first_k, int depth) {
  if ((ulong(operand.data) | 2 * operand.stride) % chunk_bytes == 0) {
    copy_stage<Lines, Threads, true>(to, operand, first_k, depth);
  } else {
    copy_stage<Lines, Threads, false>(to, operand, first_k, depth);
  }
}

template <class Layout, class Left, class Right>
void multiply_stage(const threadgroup uchar* stage, thread float* sums) {
  constexpr int count = 4 * Layout::tiles_across;
  constexpr int left_step = Left::runs_along_k ? 2 : row_bytes;
  constexpr int right_step = Right::runs_along_k ? 2 : row_bytes;
  start_products();
  __GALVAN_UNROLL
  for (int i = 0; i < stage_depth / 16 * Layout::tiles_down / 2; i++) {
    const int band = i % (Layout::tiles_down / 2), k = i / (Layout::tiles_down / 2) * 16;
    const int top = Layout::top_of(2 * band) & -64;
    multiply_panels(sums + band * count, count, stage + top * row_bytes + k * left_step,
                    stage + Layout::rows * row_bytes + k * right_step, Left::runs_along_k,
                    Right::runs_along_k, __is_same(typename Left::value_type, bfloat));
  }
  end_products();
}

// At each barrier all products but those of the last stage have ended, which frees the one before.
template <class Layout, class Left, class Right>
void multiply_by_warpgroups(Left left, Right right, int depth, thread float* sums) {
  constexpr int stage_bytes = (Layout::rows + Layout::columns) * row_bytes, ahead = stage_count - 2;
  threadgroup uchar* stages = scratch(stage_count * stage_bytes);
  const int count = divide_up(depth, stage_depth);
  const auto copy = [&](uint next) {
    threadgroup uchar* stage = stages + next % stage_count * stage_bytes;
    if (int(next) < count) {
      copy_stage<Layout::rows, Layout::threads>(stage, left, next * stage_depth, depth);
      copy_stage<Layout::columns, Layout::threads>(stage + Layout::rows * row_bytes, right,
                                                   next * stage_depth, depth);
    }
    end_copies();
  };
  metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup);
  __GALVAN_KEEP_LOOP
  for (uint next = 0; next < ahead; next++) copy(next);
  __GALVAN_KEEP_LOOP
  for (int turn = 0; turn < count; turn++) {
    wait_for_copies(ahead - 1);
    metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup);
    multiply_stage<Layout, Left, Right>(stages + uint(turn) % stage_count * stage_bytes, sums);
    copy(turn + ahead);
    wait_for_products();
  }
  wait_for_sums(sums, Layout::capacity);
}

}  // namespace __galvan

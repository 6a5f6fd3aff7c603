// Multiplies on a CPU, where a SIMD-group is a vector of 32 columns.
//
// A strip of the right operand is copied to a panel that stays in the first cache. A block of rows
// then keeps its sums in registers while it runs down the panel.
#pragma once

namespace __galvan {

enum { panel_depth = 128 };

template <int Height, class Left, class Sum>
void multiply_block(Left left, int top, int first_k, int count, const thread Sum* panel,
                    thread Sum* sums) {
  Sum block[Height];
  decltype(left.data) lines[Height];
  __GALVAN_UNROLL
  for (int i = 0; i < Height; i++) {
    block[i] = 0;
    lines[i] = left.data + (left.has_line(top + i) ? left.start_of(top + i) : 0);
  }
  __GALVAN_KEEP_LOOP
  for (long k = 0; k < count; k++) {
    const Sum across = panel[k];
    __GALVAN_UNROLL
    for (int i = 0; i < Height; i++)
      block[i] += Sum(lines[i][(first_k + k) * left.k_step()]) * across;
  }
  __GALVAN_UNROLL
  for (int i = 0; i < Height; i++) {
    if (left.has_line(top + i)) sums[i] += block[i];
  }
}

template <class Layout, class Left, class Right, class Sum>
void multiply_by_columns(Left left, Right right, int depth, thread Sum* sums) {
  constexpr int height = common_divisor(Layout::strip_height, 8);
  Sum panel[panel_depth];
  __GALVAN_KEEP_LOOP
  for (int strip = 0; strip < Layout::strips; strip++) {
    const int2 corner = Layout::corner_of_strip(strip);
    const int column = corner.x + lane();
    const int rows = metal::min(Layout::strip_height, left.lines - corner.y);
    if (corner.x >= right.lines || rows <= 0) return;
    for (int first_k = 0; first_k < depth; first_k += panel_depth) {
      const int count = metal::min(int(panel_depth), depth - first_k);
      __GALVAN_KEEP_LOOP
      for (long k = 0; k < count; k++) {
        Sum value = 0;
        if (right.has_line(column)) {
          value = Sum(right.data[right.start_of(column) + (first_k + k) * right.k_step()]);
        }
        panel[k] = value;
      }
      __GALVAN_KEEP_LOOP
      for (int row = 0; row < rows; row += height) {
        multiply_block<height>(left, corner.y + row, first_k, count, panel,
                               sums + strip * Layout::strip_height + row);
      }
    }
  }
}

}  // namespace __galvan

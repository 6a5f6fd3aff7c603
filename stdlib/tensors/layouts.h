// How a matrix is spread over one thread, one SIMD-group or a whole threadgroup.
//
// A layout gives `place_of(i)`, the column and the row of a thread's element i. Those that tensor
// cores fill are made of simdgroup_matrix tiles, `tiles_down` by `tiles_across` in each SIMD-group.
#pragma once

namespace __galvan {

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

constexpr int common_divisor(int a, int b) { return b ? common_divisor(b, a % b) : a; }

// Where a lane's first element of an 8x8 tile is.
inline int row_in_tile() { return (lane() >> 2 & 4) | (lane() >> 1 & 3); }
inline int column_in_tile() { return (lane() >> 1 & 4) | (lane() << 1 & 2); }

template <int Rows, int Columns, class Layout>
struct matrix_layout {
  static constexpr constant int rows = Rows, columns = Columns;
  typedef Layout flat;

  template <class Other>
  static constexpr constant bool follows = __is_same(Other, Layout);
  static int follow(int i) { return i; }

  static metal::array<int, 2> index_of(int i) {
    const int2 place = Layout::place_of(i);
    return {place.x, place.y};
  }
  static bool is_valid(int i) {
    if constexpr (Layout::capacity * Layout::threads == Rows * Columns) return true;
    const int2 place = Layout::place_of(i);
    return (place.x < Columns) & (place.y < Rows);
  }
  // Whether this thread is the one that stores the element.
  static bool is_own(int i) { return is_valid(i); }
};

template <int Rows, int Columns>
struct thread_layout : matrix_layout<Rows, Columns, thread_layout<Rows, Columns>> {
  static constexpr constant int threads = 1, capacity = Rows * Columns;
  static int2 place_of(int i) { return int2(i % Columns, i / Columns); }
};

// Apple's layouts. MLX and PyTorch assume fragments of 16x16, in which a lane has four neighbours
// in each of two rows. So two tiles share a fragment's columns, two by two. For floats without
// relaxed precision uzu assumes plain tiles, row by row.
template <int Rows, int Columns, bool IsPlain>
struct fragment_layout : matrix_layout<Rows, Columns, fragment_layout<Rows, Columns, IsPlain>> {
  static constexpr constant int threads = 32, fragments_across = divide_up(Columns, 16);
  static constexpr constant int tiles_down = 2 * divide_up(Rows, 16);
  static constexpr constant int tiles_across = 2 * fragments_across;
  static constexpr constant int capacity = 2 * tiles_down * tiles_across;
  static constexpr constant bool has_plain_columns = IsPlain;

  static int top_of(int down) { return 8 * down; }
  static int left_of(int across) {
    return IsPlain ? 8 * across : 16 * (across / 2) + 2 * (across % 2);
  }
  static int column_of(int across) {
    return left_of(across) + (IsPlain ? 1 : 2) * column_in_tile();
  }

  static constexpr int element_of(int down, int across) {
    if (IsPlain) return 2 * (down * tiles_across + across);
    return 8 * (down / 2 * fragments_across + across / 2) + 4 * (down % 2) + 2 * (across % 2);
  }
  static constexpr int down_of(int i) {
    return IsPlain ? i / 2 / tiles_across : i / 8 / fragments_across * 2 + i / 4 % 2;
  }
  static constexpr int across_of(int i) {
    return IsPlain ? i / 2 % tiles_across : i / 8 % fragments_across * 2 + i / 2 % 2;
  }
  static int2 place_of(int i) {
    return int2(column_of(across_of(i)) + i % 2, top_of(down_of(i)) + row_in_tile());
  }
};

// For tensor cores the SIMD-groups form a grid, `Down` high, and take turns at bands of 16 rows.
// For a CPU a lane has a column of each strip of 32, if that takes no more room.
template <int Rows, int Columns, int Groups, int Down>
struct group_layout : matrix_layout<Rows, Columns, group_layout<Rows, Columns, Groups, Down>> {
  static constexpr constant int threads = 32 * Groups, groups_down = Down;
  static constexpr constant int tiles_down = 2 * divide_up(Rows, 16 * Down);
  static constexpr constant int tiles_across = divide_up(Columns, 8 * (Groups / Down));
  static constexpr constant int capacity = 2 * tiles_down * tiles_across;
  static constexpr constant bool has_plain_columns = true;

  static constexpr constant int groups_across_strips =
      common_divisor(Groups, divide_up(Columns, 32));
  static constexpr constant int strips = divide_up(Columns, 32) / groups_across_strips;
  static constexpr constant int strip_height = divide_up(Rows, Groups / groups_across_strips);
  static constexpr constant bool suits_columns = strips * strip_height == capacity;

  static int group() { return thread_index() / 32 % Groups; }

  static int top_of(int down) { return 16 * (down / 2 * Down + group() % Down) + 8 * (down % 2); }
  static int left_of(int across) { return 8 * (group() / Down * tiles_across + across); }
  static int column_of(int across) { return left_of(across) + column_in_tile(); }
  static constexpr int element_of(int down, int across) {
    return 4 * (down / 2 * tiles_across + across) + 2 * (down % 2);
  }

  static int2 corner_of_strip(int strip) {
    return int2(32 * (group() % groups_across_strips * strips + strip),
                group() / groups_across_strips * strip_height);
  }

  static int2 place_of(int i) {
    if (multiplies_by(by_columns) && suits_columns) {
      const int2 corner = corner_of_strip(uint(i) / strip_height);
      return int2(corner.x + lane(), corner.y + uint(i) % strip_height);
    }
    return int2(column_of(i / 4 % tiles_across) + i % 2,
                top_of(i / 4 / tiles_across * 2 + i / 2 % 2) + row_in_tile());
  }
};

// The grid in which each SIMD-group's part is nearest to a square, which takes the fewest loads.
constexpr int squarest_grid(int rows, int columns, int groups) {
  int best = 1, least = 1 << 30;
  for (int down = groups; down > 0; down--) {
    const int sides = 16 * divide_up(rows, 16 * down) + 8 * divide_up(columns, 8 * (groups / down));
    if (groups % down || sides >= least) continue;
    best = down;
    least = sides;
  }
  return best;
}

template <class Scope, int Rows, int Columns, bool IsTall, bool IsPlain>
struct layout_for;
template <int Rows, int Columns, bool IsTall, bool IsPlain>
struct layout_for<tensors::execution_thread, Rows, Columns, IsTall, IsPlain>
    : identity<thread_layout<Rows, Columns>> {};
template <int Rows, int Columns, bool IsTall, bool IsPlain>
struct layout_for<tensors::execution_simdgroup, Rows, Columns, IsTall, IsPlain>
    : identity<fragment_layout<Rows, Columns, IsPlain>> {};
template <size_t Groups, int Rows, int Columns, bool IsTall, bool IsPlain>
struct layout_for<tensors::execution_simdgroups<Groups>, Rows, Columns, IsTall, IsPlain>
    : identity<group_layout<Rows, Columns, Groups,
                            IsTall ? Groups : squarest_grid(Rows, Columns, Groups)>> {};

}  // namespace __galvan

// The operands of a product. Each is `lines` long in M or in N, and as deep as the sum. What lies
// past its last line reads as zero.
#pragma once

namespace __galvan {

// In memory, where either a line or a step of the sum is contiguous.
template <class Element, bool RunsAlongK>
struct memory_operand {
  typedef plain<Element> value_type;
  static constexpr constant bool is_in_memory = true, runs_along_k = RunsAlongK;
  static constexpr constant bool is_in_device = __is_same(const Element, const device value_type);
  static constexpr constant bool has_even_lines =
      is_in_device || __is_same(const Element, const threadgroup value_type);

  Element* data;
  int lines;
  long stride;

  long line_step() const { return RunsAlongK ? stride : 1; }
  long k_step() const { return RunsAlongK ? 1 : stride; }
  bool has_line(int line) const { return line < lines; }
  long start_of(int line) const { return line * line_step(); }
};

// In the registers of a SIMD-group, as fragments.
template <class Tensor, bool RunsAlongK>
struct cooperative_operand {
  typedef typename Tensor::value_type value_type;
  typedef typename Tensor::layout layout;
  static constexpr constant bool is_in_memory = false, runs_along_k = RunsAlongK;
  static constexpr constant bool is_in_device = false, has_even_lines = false;
  static constexpr constant int lines = RunsAlongK ? layout::rows : layout::columns;

  const thread value_type* elements;
};

// A lane that is outside reads the first element, to need no branch.
template <class Operand>
auto element_at(Operand operand, int line, int k, bool is_inside) {
  typedef typename Operand::value_type T;
  is_inside &= operand.has_line(line);
  const T value = operand.data[is_inside ? operand.start_of(line) + k * operand.k_step() : 0];
  return is_inside ? value : T();
}

// All lanes ask for elements of one fragment, whose `corner` is a column and a row.
template <class Operand>
auto element_of_fragment(Operand operand, int2 corner, int2 place) {
  typedef typename Operand::layout Layout;
  const int pair = Layout::has_plain_columns ? place.x >> 1 & 3 : place.x >> 2 & 3;
  const int tile = Layout::has_plain_columns ? place.x >> 2 & 2 : place.x & 2;
  const int wanted = (place.y >> 1 & 4) | tile | (place.x & 1);
  const uint source = (place.y << 2 & 16) | (pair << 2 & 8) | (place.y << 1 & 6) | (pair & 1);
  typename Operand::value_type found = {};
  __GALVAN_UNROLL
  for (int i = 0; i < 8; i++) {
    const int element = Layout::element_of(corner.y / 8 + i / 4, corner.x / 8 + i / 2 % 2) + i % 2;
    const auto offered = read_lane(operand.elements[element], source);
    found = i == wanted ? offered : found;
  }
  return (place.x < Layout::columns) & (place.y < Layout::rows) ? found : decltype(found)();
}

}  // namespace __galvan

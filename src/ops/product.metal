// A product's arguments. They mirror matmul.c.
struct Layout {
  long start;
  long batch_stride;
  long row_stride;
  long column_stride;
};

struct Product {
  uint m;
  uint n;
  uint k;
  uint unused;
  float alpha;
  float beta;
  Layout a;
  Layout b;
  Layout c;
};

inline long offset_of(constant Layout& layout, uint batch, uint row, uint column) {
  return layout.start + long(batch) * layout.batch_stride + long(row) * layout.row_stride +
         long(column) * layout.column_stride;
}

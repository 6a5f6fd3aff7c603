// Matrix products of Metal Performance Shaders. A beta of 0 lets a NaN in the result through, as
// nothing says that it may not.
#include "metal_standin/system/gpu.h"

static uint64_t number(const object_t* object, const char* name) {
  return get(object, name).number;
}

static galvan_scalar_t scalar_of(const object_t* descriptor) {
  uint64_t type = number(descriptor, "dataType");
  require(type == constant("MPSDataTypeFloat32") || type == constant("MPSDataTypeFloat16"),
          "MPS multiplies only floats and halves");
  return type == constant("MPSDataTypeFloat32") ? GALVAN_SCALAR_FLOAT32 : GALVAN_SCALAR_FLOAT16;
}

static void name_arguments(object_t* object, const value_t* arguments, const char* const* names) {
  for (size_t i = 0; names[i]; ++i) put(object, names[i], arguments[i]);
}

static void new_descriptor(message_t* message) {
  object_t* descriptor = message->result.object = create("MPSMatrixDescriptor", 0, NULL);
  name_arguments(
      descriptor, message->arguments,
      (const char*[]){"rows", "columns", "matrices", "rowBytes", "matrixBytes", "dataType", NULL});
  uint64_t size = galvan_scalar_size(scalar_of(descriptor)),
           row_bytes = number(descriptor, "rowBytes");
  require(row_bytes && row_bytes % size == 0 && row_bytes >= size * number(descriptor, "columns"),
          "rowBytes must be a multiple of the element's size, and hold a row");
  uint64_t matrix_bytes = number(descriptor, "matrixBytes");
  require(matrix_bytes % row_bytes == 0 && matrix_bytes >= row_bytes * number(descriptor, "rows"),
          "matrixBytes must be a multiple of rowBytes, and hold a matrix");
}

static void init_matrix(message_t* message) {
  object_t* buffer = message->arguments[0].object;
  object_t* descriptor = message->arguments[2].object;
  uint64_t offset = message->arguments[1].number;
  require(offset % galvan_scalar_size(scalar_of(descriptor)) == 0, "the matrix is misaligned");
  require(offset + number(descriptor, "matrices") * number(descriptor, "matrixBytes") <=
              buffer_of(buffer)->length,
          "the buffer is too short for the matrix");
  put_object(message->self, "data", retain(buffer));
  put_object(message->self, "descriptor", retain(descriptor));
  put_number(message->self, "offset", offset);
  message->result.object = retain(message->self);
}

static void init_product(message_t* message) {
  require(!is_paravirtual(message->arguments[0].object), "MPS does not support this device");
  name_arguments(
      message->self, message->arguments + 1,
      (const char*[]){"transposes a", "transposes b", "m", "n", "k", "alpha", "beta", NULL});
  message->result.object = retain(message->self);
}

static void check_shape(const object_t* kernel, const object_t* matrix, uint64_t rows,
                        uint64_t columns, bool is_transposed) {
  const object_t* descriptor = get(matrix, "descriptor").object;
  require(number(descriptor, is_transposed ? "columns" : "rows") >= rows &&
              number(descriptor, is_transposed ? "rows" : "columns") >= columns &&
              number(descriptor, "matrices") >= number(kernel, "setBatchSize:"),
          "a matrix is smaller than the product needs");
}

static void encode(message_t* message) {
  const object_t* kernel = message->self;
  const value_t* arguments = message->arguments;
  uint64_t m = number(kernel, "m"), n = number(kernel, "n"), k = number(kernel, "k");
  check_shape(kernel, arguments[1].object, m, k, number(kernel, "transposes a"));
  check_shape(kernel, arguments[2].object, k, n, number(kernel, "transposes b"));
  check_shape(kernel, arguments[3].object, m, n, false);
  object_t* product = new_array();
  append(product, retain(message->self));
  for (size_t i = 1; i < 4; ++i) append(product, retain(arguments[i].object));
  encode_product(arguments[0].object, product);
}

typedef struct view_t {
  char* bytes;
  galvan_scalar_t scalar;
  uint64_t steps[3];  // Between matrices, rows and columns.
} view_t;

static view_t view_of(const object_t* matrix, bool is_transposed) {
  const object_t* descriptor = get(matrix, "descriptor").object;
  view_t view = {buffer_of(get(matrix, "data").object)->bytes + number(matrix, "offset"),
                 scalar_of(descriptor),
                 {number(descriptor, "matrixBytes")}};
  view.steps[is_transposed ? 2 : 1] = number(descriptor, "rowBytes");
  view.steps[is_transposed ? 1 : 2] = galvan_scalar_size(view.scalar);
  return view;
}

static char* at(const view_t* view, uint64_t matrix, uint64_t row, uint64_t column) {
  return view->bytes + matrix * view->steps[0] + row * view->steps[1] + column * view->steps[2];
}

void run_product(const object_t* product) {
  const object_t* kernel = item_at(product, 0);
  view_t a = view_of(item_at(product, 1), number(kernel, "transposes a"));
  view_t b = view_of(item_at(product, 2), number(kernel, "transposes b"));
  view_t c = view_of(item_at(product, 3), false);
  uint64_t m = number(kernel, "m"), n = number(kernel, "n"), k = number(kernel, "k");
  for (uint64_t i = 0; i < number(kernel, "setBatchSize:") * m * n; ++i) {
    uint64_t matrix = i / (m * n), row = i / n % m, column = i % n;
    double sum = 0;
    for (uint64_t j = 0; j < k; ++j) {
      sum += galvan_scalar_load(a.scalar, at(&a, matrix, row, j)) *
             galvan_scalar_load(b.scalar, at(&b, matrix, j, column));
    }
    char* result = at(&c, matrix, row, column);
    double value = get(kernel, "alpha").real * sum +
                   get(kernel, "beta").real * galvan_scalar_load(c.scalar, result);
    expect_success(galvan_scalar_store(c.scalar, value, result));
  }
}

const handler_t mps_handlers[] = {
    {"MPSMatrixDescriptor",
     "matrixDescriptorWithRows:columns:matrices:rowBytes:matrixBytes:dataType:", new_descriptor},
    {"MPSMatrix", "initWithBuffer:offset:descriptor:", init_matrix},
    {"MPSMatrixMultiplication",
     "initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:"
     "beta:",
     init_product},
    {"MPSMatrixMultiplication",
     "encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:", encode},
    {0},
};

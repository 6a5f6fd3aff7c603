#include "drivers/cpu/blas.h"

#include <pthread.h>
#include <string.h>

#include "base/dynamic_library.h"
#include "base/memory.h"
#include "base/strings.h"
#include "drivers/cpu/task.h"

enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };

typedef struct cblas_t {
  void (*sgemm)(int order, int transpose_a, int transpose_b, int m, int n, int k, float alpha,
                const float* a, int a_stride, const float* b, int b_stride, float beta, float* c,
                int c_stride);
  void (*sgemv)(int order, int transpose, int rows, int columns, float alpha, const float* matrix,
                int row_stride, const float* x, int x_step, float beta, float* y, int y_step);
} cblas_t;

static cblas_t cblas;

static void load(void) {
  // Not libblas.so.3: that is often the reference implementation, which our own kernel beats.
  static const char* const usual[] = {
      "/System/Library/Frameworks/Accelerate.framework/Accelerate",
      "libopenblas.so.0",
      "libmkl_rt.so.2",
      "libblis.so.4",
      NULL,
  };
  static const gv_symbol_t symbols[] = {
      {"cblas_sgemm", offsetof(cblas_t, sgemm)},
      {"cblas_sgemv", offsetof(cblas_t, sgemv)},
  };
  const char* chosen[] = {gv_environment("GALVAN_CBLAS"), NULL};
  if (chosen[0] && strcmp(chosen[0], "none") == 0) return;
  void* library = NULL;
  cblas_t found = {0};
  galvan_status_t status = gv_dynamic_library_open(chosen[0] ? chosen : usual, &library);
  if (!status) status = gv_dynamic_library_bind(library, symbols, GV_COUNT(symbols), &found);
  if (!status) cblas = found;
  galvan_status_free(status);
}

bool gv_cpu_matmul_accepts(void* device, const galvan_backend_matmul_t* matmul) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  // The sanitizer must see every write, and a timeout cannot interrupt a library.
  const gv_cpu_device_t* cpu = device;
  if (cpu->sanitizer || cpu->timeout_ns != GALVAN_FOREVER) return false;
  if (matmul->scalar != GALVAN_SCALAR_FLOAT32) return false;
  pthread_once(&once, load);
  return cblas.sgemm != NULL;
}

// y = alpha * matrix * x + beta * y, where memory holds the transpose if `is_transposed`. For one
// row or column this is several times faster than sgemm, which first repacks the matrix.
static void multiply_vector(const galvan_backend_matmul_t* matmul, const float* matrix,
                            uint64_t row_stride, bool is_transposed, int length, const float* x,
                            uint64_t x_step, float* y, uint64_t y_step) {
  int k = (int)matmul->k;
  // Some libraries scale `y` by a zero `beta`, which would keep a NaN.
  for (int i = 0; matmul->beta == 0 && i < length; i++) y[(uint64_t)i * y_step] = 0;
  cblas.sgemv(ROW_MAJOR, is_transposed ? TRANSPOSED : AS_IT_IS, is_transposed ? k : length,
              is_transposed ? length : k, matmul->alpha, matrix, (int)row_stride, x, (int)x_step,
              matmul->beta, y, (int)y_step);
}

static void multiply(const galvan_backend_matmul_t* matmul, const float* a, const float* b,
                     float* c) {
  const galvan_backend_matrix_t* left = &matmul->a;
  const galvan_backend_matrix_t* right = &matmul->b;
  if (matmul->m == 1) {
    multiply_vector(matmul, b, right->row_stride, !right->is_transposed, (int)matmul->n, a,
                    left->is_transposed ? left->row_stride : 1, c, 1);
  } else if (matmul->n == 1) {
    multiply_vector(matmul, a, left->row_stride, left->is_transposed, (int)matmul->m, b,
                    right->is_transposed ? 1 : right->row_stride, c, matmul->c.row_stride);
  } else {
    cblas.sgemm(ROW_MAJOR, left->is_transposed ? TRANSPOSED : AS_IT_IS,
                right->is_transposed ? TRANSPOSED : AS_IT_IS, (int)matmul->m, (int)matmul->n,
                (int)matmul->k, matmul->alpha, a, (int)left->row_stride, b, (int)right->row_stride,
                matmul->beta, c, (int)matmul->c.row_stride);
  }
}

static float* matrix_at(const galvan_backend_work_t* work, const galvan_backend_matrix_t* matrix,
                        uint64_t index) {
  return (float*)(void*)gv_cpu_span_address(work, matrix->span) + index * matrix->batch_stride;
}

void gv_cpu_matmul(const galvan_backend_work_t* work, const galvan_backend_matmul_t* matmul) {
  for (uint64_t i = 0; i < matmul->batch_count; i++) {
    multiply(matmul, matrix_at(work, &matmul->a, i), matrix_at(work, &matmul->b, i),
             matrix_at(work, &matmul->c, i));
  }
}

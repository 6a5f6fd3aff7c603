// Matrix products through Metal Performance Shaders.
#include "base/memory.h"
#include "drivers/metal/encoder.h"

// A matrix as it lies in memory.
typedef struct shape_t {
  uint64_t rows, columns;
} shape_t;

static shape_t shape_of(const galvan_backend_matrix_t* matrix, uint64_t rows, uint64_t columns) {
  return matrix->is_transposed ? (shape_t){columns, rows} : (shape_t){rows, columns};
}

// MPS aborts unless the buffer holds the gaps after the last row and the last matrix too, which is
// not known when a product is recorded. So it gets only matrices without gaps.
static bool is_dense(const galvan_backend_matmul_t* matmul, const galvan_backend_matrix_t* matrix,
                     uint64_t rows, uint64_t columns) {
  shape_t shape = shape_of(matrix, rows, columns);
  return (shape.rows == 1 || matrix->row_stride == shape.columns) &&
         (matmul->batch_count == 1 || matrix->batch_stride == rows * columns);
}

// MPS is reported to write NaNs as an offset of its own, about (m + 2k) rows, nears 2^31 bytes; the
// first bad row comes a little early, so the limit is half of that. On M1 and M2 it is reported to
// write them into large products, with no known bound, and on older systems to give wrong numbers
// for an extent above 2^15.
static bool is_small_enough(const gv_metal_gpu_t* gpu, const galvan_backend_matmul_t* matmul) {
  uint64_t extent = GV_MAX(GV_MAX(matmul->m, matmul->n), matmul->k);
  if (gpu->is_m1_or_m2 && extent > 2048) return false;
  if (gv_objc.version.major < 15 && extent > 1 << 15) return false;
  double m = matmul->m, n = matmul->n, k = matmul->k;
  double elements = matmul->batch_count * ((m + 2 * k) * n + m * k);
  return elements * (double)galvan_scalar_size(matmul->scalar) < 0x1p30;
}

bool gv_metal_matmul_accepts(void* state, const galvan_backend_matmul_t* matmul) {
  const gv_metal_gpu_t* gpu = ((const gv_metal_device_t*)state)->gpu;
  if (gpu->is_paravirtual || matmul->scalar == GALVAN_SCALAR_BFLOAT16 ||
      !is_small_enough(gpu, matmul) || !is_dense(matmul, &matmul->a, matmul->m, matmul->k) ||
      !is_dense(matmul, &matmul->b, matmul->k, matmul->n) ||
      !is_dense(matmul, &matmul->c, matmul->m, matmul->n)) {
    return false;
  }
  galvan_status_t status = gv_objc_load_mps();
  if (status) {
    galvan_status_free(status);
    return false;
  }
  void* pool = gv_objc_push();
  bool is_supported = gv_objc.MPSSupportsMTLDevice(gpu->handle);
  gv_objc_pop(pool);
  return is_supported;
}

static gv_id_t new_matrix(const gv_metal_encoder_t* encoder, const galvan_backend_matmul_t* matmul,
                          const galvan_backend_matrix_t* matrix, uint64_t rows, uint64_t columns) {
  shape_t shape = shape_of(matrix, rows, columns);
  uint64_t row_bytes = shape.columns * galvan_scalar_size(matmul->scalar);
  gv_id_t descriptor = gv_send_matrix_descriptor(
      gv_objc.matrix_descriptor_class, shape.rows, shape.columns, matmul->batch_count, row_bytes,
      shape.rows * row_bytes,
      matmul->scalar == GALVAN_SCALAR_FLOAT32 ? GV_MPSDataTypeFloat32 : GV_MPSDataTypeFloat16);
  galvan_backend_span_t span = galvan_backend_resolve(encoder->work, matrix->span);
  return gv_send_init_matrix(gv_send_alloc(gv_objc.matrix_class),
                             gv_metal_span_memory(span)->buffer, span.offset, descriptor);
}

// MPS makes its own encoders, which know nothing of the queue's fence. Nothing after a wait for an
// event starts before all that came before its signal has ended.
static void separate(gv_metal_encoder_t* encoder) {
  gv_metal_encoder_end(encoder);
  uint64_t value = ++encoder->event->value;
  gv_send_signal_event(encoder->command_buffer, encoder->event->handle, value);
  gv_send_wait_for_event(encoder->command_buffer, encoder->event->handle, value);
}

// Begins with an encoder, so that the command buffer has waited for the fence. Apple does not
// promise that a beta of 0 ignores a NaN in the result, so that is cleared.
static galvan_status_t prepare(gv_metal_encoder_t* encoder, const galvan_backend_matmul_t* matmul) {
  if (!encoder->event->handle)
    encoder->event->handle = gv_send_new_event(encoder->device->gpu->handle);
  if (!encoder->event->handle)
    return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "Metal could not make an event");
  if (matmul->beta != 0) return gv_metal_encoder_open_blit(encoder);
  galvan_backend_command_t clear = {.kind = GALVAN_COMMAND_FILL,
                                    .target = galvan_backend_resolve(encoder->work, matmul->c.span),
                                    .data = "",
                                    .data_size = 1};
  clear.target.length =
      galvan_scalar_size(matmul->scalar) * matmul->batch_count * matmul->m * matmul->n;
  return gv_metal_encode_transfer(encoder, &clear);
}

galvan_status_t gv_metal_encode_matmul(gv_metal_encoder_t* encoder,
                                       const galvan_backend_matmul_t* matmul) {
  GALVAN_TRY(prepare(encoder, matmul));
  gv_id_t product =
      gv_send_init_product(gv_send_alloc(gv_objc.product_class), encoder->device->gpu->handle,
                           (gv_bool_t)matmul->a.is_transposed, (gv_bool_t)matmul->b.is_transposed,
                           matmul->m, matmul->n, matmul->k, matmul->alpha, matmul->beta);
  gv_id_t a = new_matrix(encoder, matmul, &matmul->a, matmul->m, matmul->k);
  gv_id_t b = new_matrix(encoder, matmul, &matmul->b, matmul->k, matmul->n);
  gv_id_t c = new_matrix(encoder, matmul, &matmul->c, matmul->m, matmul->n);
  bool is_ready = product && a && b && c;
  if (is_ready) {
    gv_send_set_batch_size(product, matmul->batch_count);
    separate(encoder);
    gv_send_encode_product(product, encoder->command_buffer, a, b, c);
    separate(encoder);
  }
  gv_objc_release(product);
  gv_objc_release(a);
  gv_objc_release(b);
  gv_objc_release(c);
  // An event holds back only its own command buffer. The next one waits for this encoder's fence.
  return is_ready ? gv_metal_encoder_open_blit(encoder)
                  : galvan_status_create(GALVAN_RESOURCE_EXHAUSTED,
                                         "MPS could not make a matrix product");
}

// Matrix products through MPS.
#include <math.h>

#include "drivers/metal/backend.h"
#include "hal/commands/command_buffer.h"
#include "hal/devices/device.h"
#include "metal_standin/harness.h"

#define ENCODE "encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:"

enum { BATCH = 2, M = 3, N = 5, K = 4, SKIP = 3 };

static galvan_backend_matmul_t dense_product(galvan_scalar_t scalar, bool transposes_a,
                                             bool transposes_b, float beta) {
  return (galvan_backend_matmul_t){scalar,
                                   M,
                                   N,
                                   K,
                                   BATCH,
                                   2,
                                   beta,
                                   {{0}, transposes_a, transposes_a ? M : K, (uint64_t)M * K},
                                   {{0}, transposes_b, transposes_b ? K : N, (uint64_t)K * N},
                                   {{0}, false, N, (uint64_t)M * N}};
}

static bool accepts(const galvan_backend_matmul_t* matmul) {
  return gv_metal_backend.matmul_accepts(gv_device_state(device), matmul);
}

// Small integers, whose products are exact even in halves.
static double element(size_t index) { return (double)(index * 5 % 7) - 3; }

static galvan_range_t make_matrix(galvan_scalar_t scalar, size_t count, bool holds_nans) {
  size_t size = galvan_scalar_size(scalar);
  unsigned char bytes[256] = {0};
  for (size_t i = 0; i < count; ++i) {
    assert_ok(
        galvan_scalar_store(scalar, holds_nans ? NAN : element(i), bytes + (SKIP + i) * size));
  }
  return galvan_range(make_buffer(GALVAN_STORAGE_MANAGED, bytes, sizeof bytes), SKIP * size,
                      count * size);
}

static double expected(const galvan_backend_matmul_t* matmul, size_t index) {
  size_t batch = index / M / N, row = index / N % M, column = index % N;
  double sum = 0;
  for (size_t i = 0; i < K; ++i) {
    sum += element(batch * M * K + (matmul->a.is_transposed ? i * M + row : row * K + i)) *
           element(batch * K * N + (matmul->b.is_transposed ? column * K + i : i * N + column));
  }
  return matmul->alpha * sum + matmul->beta * element(index);
}

static void check_product(galvan_backend_matmul_t matmul) {
  assert_int_equal(accepts(&matmul), !is_machine("paravirtual"));
  if (is_machine("paravirtual")) return;
  galvan_range_t ranges[] = {
      make_matrix(matmul.scalar, BATCH * matmul.a.batch_stride, false),
      make_matrix(matmul.scalar, BATCH * matmul.b.batch_stride, false),
      make_matrix(matmul.scalar, BATCH * matmul.c.batch_stride, matmul.beta == 0)};
  galvan_command_buffer_t* commands;
  assert_ok(galvan_command_buffer_create(device, &commands));
  assert_ok(gv_command_buffer_matmul(commands, &matmul, ranges));
  uint64_t encoded = standin()->sent(ENCODE);
  submit(commands);
  galvan_command_buffer_release(commands);
  finish();
  assert_int_equal(standin()->sent(ENCODE) - encoded, 1);
  const char* result = (const char*)galvan_buffer_contents(ranges[2].buffer) + ranges[2].offset;
  for (size_t i = 0; i < BATCH * matmul.c.batch_stride; ++i) {
    assert_true(galvan_scalar_load(matmul.scalar, result + i * galvan_scalar_size(matmul.scalar)) ==
                expected(&matmul, i));
  }
}

static void products_match_a_loop(void** state) {
  (void)state;
  for (unsigned i = 0; i < 16; ++i) {
    check_product(dense_product(i & 1 ? GALVAN_SCALAR_FLOAT16 : GALVAN_SCALAR_FLOAT32, i & 2, i & 4,
                                i & 8 ? -3 : 0));
  }
}

static void what_mps_cannot_do_is_declined(void** state) {
  (void)state;
  galvan_backend_matmul_t matmul = dense_product(GALVAN_SCALAR_BFLOAT16, false, false, 0);
  assert_false(accepts(&matmul));
  matmul.scalar = GALVAN_SCALAR_FLOAT32;
  matmul.b.batch_stride = 0;
  assert_false(accepts(&matmul));
  matmul.batch_count = 1;
  matmul.a.row_stride = K + 1;
  assert_false(accepts(&matmul));
  matmul.a.row_stride = matmul.b.row_stride = matmul.c.row_stride = matmul.m = matmul.n = matmul.k =
      13500;
  assert_false(accepts(&matmul));
  matmul.m = matmul.k = matmul.a.row_stride = 1;
  matmul.n = 32769;
  assert_int_equal(accepts(&matmul), is_machine("m4"));
}

static bool accepts_floats(uint32_t m, uint32_t n, uint32_t k) {
  return accepts(&(galvan_backend_matmul_t){
      GALVAN_SCALAR_FLOAT32, m, n, k, 1, 1, 0, {{0}, false, k}, {{0}, false, n}, {{0}, false, n}});
}

// The sizes are from JuliaGPU/Metal.jl's report, where row 22976 of the first is the first bad one.
static void products_that_are_reported_to_hold_nans_are_declined(void** state) {
  (void)state;
  assert_false(accepts_floats(22977, 23170, 64));
  assert_false(accepts_floats(13500, 13500, 13500));
  assert_int_equal(accepts_floats(4096, 4096, 4096), is_machine("m4") || is_machine("intel"));
  assert_int_equal(accepts_floats(2048, 2048, 2048), !is_machine("paravirtual"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      DEVICE_TEST(products_match_a_loop),
      DEVICE_TEST(what_mps_cannot_do_is_declined),
      DEVICE_TEST(products_that_are_reported_to_hold_nans_are_declined),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// Scalars on the host, against IEEE 754's definitions.
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "support/check.h"

static uint16_t stored(galvan_scalar_t scalar, double value) {
  uint16_t bits = 0;
  assert_ok(galvan_scalar_store(scalar, value, &bits));
  return bits;
}

static void known_halves(void** state) {
  (void)state;
  assert_int_equal(stored(GALVAN_SCALAR_FLOAT16, -2), 0xC000);
  assert_int_equal(stored(GALVAN_SCALAR_FLOAT16, 0x1p-24), 1);
  assert_int_equal(stored(GALVAN_SCALAR_FLOAT16, 65519.99), 0x7BFF);
  assert_int_equal(stored(GALVAN_SCALAR_FLOAT16, 65520), 0x7C00);
  assert_int_equal(stored(GALVAN_SCALAR_FLOAT16, 1e300), 0x7C00);
  assert_int_equal(stored(GALVAN_SCALAR_FLOAT16, -1e-300), 0x8000);
  assert_true(isnan(galvan_scalar_load(GALVAN_SCALAR_FLOAT16, &(uint16_t){0x7C01})));
}

static void bfloats_are_the_top_of_floats(void** state) {
  (void)state;
  for (uint32_t bits = 0; bits < 0x10000; bits++) {
    float expected;
    memcpy(&expected, &(uint32_t){bits << 16}, sizeof expected);
    double value = galvan_scalar_load(GALVAN_SCALAR_BFLOAT16, &(uint16_t){(uint16_t)bits});
    assert_true(value == expected || (isnan(value) && isnan(expected)));
  }
}

static void midpoints_round_to_even(void** state) {
  (void)state;
  for (galvan_scalar_t scalar = GALVAN_SCALAR_FLOAT16; scalar <= GALVAN_SCALAR_BFLOAT16; scalar++) {
    for (uint16_t bits = 0;; bits++) {
      double low = galvan_scalar_load(scalar, &bits);
      double middle = (low + galvan_scalar_load(scalar, &(uint16_t){bits + 1})) / 2;
      if (isinf(middle)) break;
      assert_int_equal(stored(scalar, low), bits);
      assert_int_equal(stored(scalar, nextafter(middle, 0)), bits);
      assert_int_equal(stored(scalar, middle), bits + (bits & 1));
      assert_int_equal(stored(scalar, nextafter(middle, INFINITY)), bits + 1);
    }
  }
}

static void the_hosts_rounding_mode_does_not_matter(void** state) {
  const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
    assert_int_equal(fesetround(modes[i]), 0);
    known_halves(state);
    midpoints_round_to_even(state);
    uint64_t bits;
    assert_ok(galvan_scalar_store(GALVAN_SCALAR_INT64, 0x1p63 - 1024, &bits));
    assert_int_equal(bits, (UINT64_C(1) << 63) - 1024);
    assert_error(galvan_scalar_store(GALVAN_SCALAR_INT64, 0x1p63, &bits), GALVAN_OUT_OF_RANGE,
                 "long");
  }
  fesetround(FE_TONEAREST);
}

static void integers_hold_only_what_fits(void** state) {
  (void)state;
  int64_t value = 0;
  assert_ok(galvan_scalar_store(GALVAN_SCALAR_INT8, -128, &value));
  assert_true(value == 0x80 && galvan_scalar_load(GALVAN_SCALAR_INT8, &value) == -128);
  assert_ok(galvan_scalar_store(GALVAN_SCALAR_INT64, -0x1p63, &value));
  assert_true(value == INT64_MIN && galvan_scalar_load(GALVAN_SCALAR_UINT64, &value) == 0x1p63);
  assert_error(galvan_scalar_store(GALVAN_SCALAR_INT64, 0x1p63, &value), GALVAN_OUT_OF_RANGE,
               "long");
  assert_error(galvan_scalar_store(GALVAN_SCALAR_UINT8, -1, &value), GALVAN_OUT_OF_RANGE, "uchar");
  assert_error(galvan_scalar_store(GALVAN_SCALAR_INT32, 1.5, &value), GALVAN_OUT_OF_RANGE, "1.5");
  assert_error(galvan_scalar_store(GALVAN_SCALAR_INT32, NAN, &value), GALVAN_OUT_OF_RANGE, "");
  assert_error(galvan_scalar_store(GALVAN_SCALAR_BOOL, 2, &value), GALVAN_OUT_OF_RANGE, "bool");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(known_halves),
      cmocka_unit_test(bfloats_are_the_top_of_floats),
      cmocka_unit_test(midpoints_round_to_even),
      cmocka_unit_test(integers_hold_only_what_fits),
      cmocka_unit_test(the_hosts_rounding_mode_does_not_matter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

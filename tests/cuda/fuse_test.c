// The pass that joins matrix products, on PTX written for it.
#include "drivers/cuda/fuse.h"

#include <string.h>

#include "base/memory.h"
#include "support/check.h"

#define PRODUCT(operands) "\tmma; // galvan.product f16 " operands "\n"
#define FIRST PRODUCT("%d0 %d1 %a0 %b0 %c0 %c1")
#define BESIDE PRODUCT("%d2 %d3 %a1 %b0 %c2 %c3")
#define AFTER PRODUCT("%e0 %e1 %a2 %b1 %d0 %d1")
#define AFTER_BESIDE PRODUCT("%e2 %e3 %a3 %b1 %d2 %d3")

static void check_fused(const char* ptx, int capability, const char* instruction) {
  galvan_blob_t fused;
  assert_ok(gv_cuda_fuse_products(ptx, capability, &fused));
  assert_contains(fused.data, instruction);
  assert_null(strstr(fused.data, "galvan.product"));
  galvan_blob_free(&fused);
}

static void products_join(void** state) {
  (void)state;
  check_fused(
      FIRST "\tadd.f32 %x, %c0, %a0;\n\tld.shared::cta.b32 %a1, [%p];\n" BESIDE, 75,
      "[%p];\n\t{ .reg .f32 unused<2>; .reg .b32 b<2>; movmatrix.sync.aligned.m8n8.trans.b16 b0, "
      "%b0; mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
      "{%d0, %d1, %d2, %d3}, {%a0, %a1}, {b0}, {%c0, %c1, %c2, %c3}; }");
  check_fused(FIRST BESIDE AFTER AFTER_BESIDE, 80,
              "b0, %b1; movmatrix.sync.aligned.m8n8.trans.b16 b1, %b0; "
              "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%e0, %e1, %e2, %e3}, {%a2, %a3, "
              "%a0, %a1}, "
              "{b0, b1}, {%c0, %c1, %c2, %c3};");
  check_fused(FIRST AFTER ".func other()\n\tmov.f32 %d0, 0;\n", 80,
              "{%e0, %e1, unused0, unused1}, {%a2, 0, %a0, 0}, {b0, b1}, "
              "{%c0, %c1, 0f00000000, 0f00000000};");
}

static void products_stay_apart_when_joining_would_change_a_value(void** state) {
  (void)state;
  static const char* const programs[] = {
      FIRST "\tst.global.f32 [%p], %d1;\n" BESIDE,
      FIRST "\tmov.f32 %d0, 0;\n" BESIDE,
      FIRST "\tld.shared.v2.b32 {%x, %a0}, [%p];\n" BESIDE,
      FIRST "\t{ mov.b32 %x, 1; mov.b32 %b0, %x; }\n" BESIDE,
      FIRST "\t@%q mov.f32 %c1, %x;\n" BESIDE,
      FIRST "$L__BB0_1:\n" BESIDE,
      FIRST "\t@%q bra $L__BB0_2;\n" BESIDE,
      FIRST "\texit;\n" BESIDE,
      FIRST "\tmma; // galvan.product bf16 %d2 %d3 %a1 %b0 %c2 %c3\n",
      FIRST PRODUCT("%d2 %d3 %a1 %b0 %d1 %c3"),
      FIRST PRODUCT("%c0 %x %a1 %b2 %y %z") BESIDE,
      FIRST AFTER "\tst.global.f32 [%p], %d0;\n",
      FIRST PRODUCT("%e0 %e1 %a2 %b1 %d1 %d0"),
  };
  for (size_t i = 0; i < GV_COUNT(programs); i++) {
    galvan_blob_t fused;
    assert_ok(gv_cuda_fuse_products(programs[i], 90, &fused));
    assert_string_equal(fused.data, programs[i]);
    galvan_blob_free(&fused);
  }
}

static void turing_has_no_deeper_instruction(void** state) {
  (void)state;
  galvan_blob_t fused;
  assert_ok(gv_cuda_fuse_products(FIRST AFTER, 75, &fused));
  assert_string_equal(fused.data, FIRST AFTER);
  galvan_blob_free(&fused);
}

#define VOTE "\tvote %a, %b; // galvan.together mov %a, %b;\n"
#define GATHER "\tbar.warp.sync -1; // galvan.gathers\n"

static void votes_go_only_between_matrix_code_and_a_branch(void** state) {
  (void)state;
  galvan_blob_t fused;
  assert_ok(gv_cuda_fuse_products(VOTE GATHER VOTE "$L:\n" VOTE FIRST VOTE, 90, &fused));
  assert_string_equal(fused.data, VOTE GATHER " mov %a, %b;\n$L:\n" VOTE FIRST " mov %a, %b;\n");
  galvan_blob_free(&fused);
}

static void a_wait_stays_after_a_store(void** state) {
  (void)state;
  galvan_blob_t fused;
  assert_ok(gv_cuda_fuse_products(GATHER "ld.shared;\n" GATHER "st.shared;\n" GATHER "$L:\n" GATHER,
                                  90, &fused));
  assert_string_equal(fused.data, GATHER "ld.shared;\nst.shared;\n" GATHER "$L:\n" GATHER);
  galvan_blob_free(&fused);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(products_join),
      cmocka_unit_test(products_stay_apart_when_joining_would_change_a_value),
      cmocka_unit_test(votes_go_only_between_matrix_code_and_a_branch),
      cmocka_unit_test(a_wait_stays_after_a_store),
      cmocka_unit_test(turing_has_no_deeper_instruction),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// The passes over PTX, on PTX written for them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "drivers/cuda/ptx/optimize.h"
#include "support/check.h"

#define PRODUCT(operands) "\tmma " operands "; // galvan.product.f16 " operands ";\n"
#define FIRST PRODUCT("%d0, %d1, %a0, %b0, %c0, %c1")
#define BESIDE PRODUCT("%d2, %d3, %a1, %b0, %c2, %c3")
#define AFTER PRODUCT("%e0, %e1, %a2, %b1, %d0, %d1")
#define AFTER_BESIDE PRODUCT("%e2, %e3, %a3, %b1, %d2, %d3")

static void check_fused(const char* ptx, int capability, const char* instruction) {
  galvan_blob_t fused;
  assert_ok(gv_ptx_optimize(ptx, capability, &fused, &(bool){false}));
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
      FIRST "\tmma; // galvan.product.bf16 %d2, %d3, %a1, %b0, %c2, %c3;\n",
      FIRST PRODUCT("%d2, %d3, %a1, %b0, %d1, %c3"),
      FIRST PRODUCT("%c0, %x, %a1, %b2, %y, %z") BESIDE,
      FIRST AFTER "\tst.global.f32 [%p], %d0;\n",
      FIRST PRODUCT("%e0, %e1, %a2, %b1, %d1, %d0"),
  };
  for (size_t i = 0; i < GV_COUNT(programs); i++) {
    galvan_blob_t fused;
    assert_ok(gv_ptx_optimize(programs[i], 90, &fused, &(bool){false}));
    assert_string_equal(fused.data, programs[i]);
    galvan_blob_free(&fused);
  }
}

static void turing_has_no_deeper_instruction(void** state) {
  (void)state;
  galvan_blob_t fused;
  assert_ok(gv_ptx_optimize(FIRST AFTER, 75, &fused, &(bool){false}));
  assert_string_equal(fused.data, FIRST AFTER);
  galvan_blob_free(&fused);
}

#define VOTE "\tvote %a, %b; // galvan.together mov %a, %b;\n"
#define GATHER "\tbar.warp.sync -1; // galvan.gathers\n"

static void votes_go_only_between_matrix_code_and_a_branch(void** state) {
  (void)state;
  galvan_blob_t fused;
  assert_ok(gv_ptx_optimize(VOTE GATHER VOTE "$L:\n" VOTE FIRST VOTE, 90, &fused, &(bool){false}));
  assert_string_equal(fused.data, VOTE GATHER " mov %a, %b;\n$L:\n" VOTE FIRST " mov %a, %b;\n");
  galvan_blob_free(&fused);
}

static void a_wait_stays_after_a_store(void** state) {
  (void)state;
  galvan_blob_t fused;
  assert_ok(gv_ptx_optimize(GATHER "ld.shared.u32 %r1, [%r2];\n" GATHER
                                   "st.shared.u32 [%r2], %r1;\n" GATHER "$L:\n" GATHER,
                            90, &fused, &(bool){false}));
  assert_string_equal(fused.data,
                      GATHER "ld.shared.u32 %r1, [%r2];\nst.shared.u32 [%r2], %r1;\n" GATHER
                             "$L:\n" GATHER);
  galvan_blob_free(&fused);
}

#define MEMORY ".extern .shared .align 128 .b8 memory[];\n"
#define TILE "\tmov.b32 %b0, %x; // galvan.tile %b0, %row;\n"

static bool uses_ldmatrix(const char* definitions) {
  char ptx[512];
  (void)snprintf(ptx, sizeof ptx, MEMORY "mov.u32 %%base, memory;\nld.u32 %%any, [%%p];\n%s\n%s",
                 definitions, TILE);
  galvan_blob_t optimized;
  assert_ok(gv_ptx_optimize(ptx, 90, &optimized, &(bool){false}));
  bool is_used = strstr(optimized.data, "ldmatrix") != NULL;
  galvan_blob_free(&optimized);
  return is_used;
}

static void rows_that_are_always_aligned_use_ldmatrix(void** state) {
  (void)state;
  static const char* const definitions[] = {
      "add.s32 %row, %base, -48;",
      "mad.lo.s32 %row, %any, 80, %base;",
      "shl.b32 %a, %any, 2;\nmul.wide.u32 %b, %a, 12;\ncvt.u32.u64 %row, %b;",
      "and.b32 %a, %any, 0xffe0;\nshr.u32 %row, %a, 1;",
      "bfi.b32 %row, %any, %base, 4, 3;",
      "mov.u32 %row, %base;\n$L:\nadd.s32 %next, %row, 32;\nselp.b32 %row, %next, 0, %q;",
  };
  for (size_t i = 0; i < GV_COUNT(definitions); i++) {
    if (!uses_ldmatrix(definitions[i])) fail_msg("not proved: %s", definitions[i]);
  }
}

static void rows_that_can_be_misaligned_do_not(void** state) {
  (void)state;
  static const char* const definitions[] = {
      "",
      "add.s32 %row, %base, 24;",
      "add.s32 %row, %base, %tid.x;",
      "mov.u32 %row, %laneid;",
      "mov.u32 %row, elsewhere;",
      "\t.shared .align 8 .b8 small[64];\nmov.u32 %row, small;",
      "mad.lo.s32 %row, %any, 72, %base;",
      "mad.lo.s32 %row, %any, 80, %any;",
      "mul.hi.u32 %row, %any, 16;",
      "shl.b32 %row, %any, %any;",
      "shr.u32 %row, %base, 4;",
      "shr.u32 %row, %base, %any;",
      "or.b32 %row, %base, %any;",
      "bfi.b32 %row, %any, %base, 3, 3;",
      "cvt.sat.u16.u32 %row, %base;",
      "add.f32 %row, %base, %base;",
      "mov.u32 %row, 0;\n@%q mov.u32 %row, 2;",
      "mov.u32 %row, 0;\nld.v2.u32 {%a, %row}, [%base];",
      "mov.u32 %row, 0; add.s32 %row, %row, 2;",
      "mov.u32 %a, 0;\nmov.u32 %row, 0;\n$L:\nmov.u32 %row, %a;\nadd.s32 %a, %a, 8;",
      "mov.u32 %row, 0;\n.func other()",
  };
  for (size_t i = 0; i < GV_COUNT(definitions); i++) {
    if (uses_ldmatrix(definitions[i])) fail_msg("wrongly proved: %s", definitions[i]);
  }
}

#define ROW "mov.u32 %row, 16;\n"

static void a_product_takes_its_transpose_from_the_load(void** state) {
  (void)state;
  check_fused(ROW TILE FIRST, 75,
              "x1.trans.shared.b16 {%b0_turned}, [%row];\n\t{ .reg .f32 unused<2>; .reg .b32 b<2>; "
              "mov.b32 b0, %b0_turned;");
  check_fused(ROW "mov %b0, %x; // galvan.tile.trans %b0, %row;\n" FIRST, 75,
              "x1.trans.shared.b16 {%b0}, [%row]; .reg .b32 %b0_turned; "
              "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%b0_turned}");
  // The transpose would be stale, or not yet declared.
  check_fused(ROW TILE "mov.b32 %b0, 0;\n" FIRST BESIDE, 75, "trans.b16 b0, %b0;");
  check_fused(ROW FIRST BESIDE TILE, 75, "trans.b16 b0, %b0;");
}

#define TILE_AT(tile, row) "mov.b32 " tile ", %x; // galvan.tile " tile ", " row ";\n"
#define ROWS "ld.u32 %any, [%p];\nshl.b32 %r0, %any, 5;\n"

static bool loads_a_pair(const char* second_row) {
  char ptx[1024];
  (void)snprintf(ptx, sizeof ptx, "%s%s\n%s", ROWS TILE_AT("%a0", "%r0"), second_row,
                 TILE_AT("%a1", "%r1") FIRST BESIDE);
  galvan_blob_t optimized;
  assert_ok(gv_ptx_optimize(ptx, 90, &optimized, &(bool){false}));
  assert_null(strstr(optimized.data, "galvan.tile"));
  bool is_joined =
      strstr(optimized.data,
             "bit, 16, at; ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%a0, %a1}, [at+0];") != NULL;
  assert_true(is_joined == (strstr(optimized.data, ".x2") != NULL));
  galvan_blob_free(&optimized);
  return is_joined;
}

static void tiles_a_constant_apart_load_together(void** state) {
  (void)state;
  assert_true(loads_a_pair("or.b32 %r1, %r0, 16;"));
  assert_true(
      loads_a_pair("add.s32 %n, %any, 1;\nmul.wide.u32 %w, %n, 32;\n"
                   "add.s64 %v, %w, -16;\ncvt.u32.u64 %r1, %v;"));
  assert_false(loads_a_pair("or.b32 %r1, %r0, 32;"));
  assert_false(loads_a_pair("shl.b32 %r1, %any, 4;"));
  assert_false(loads_a_pair("cvt.u32.u16 %n, %r0;\nadd.s32 %r1, %n, 16;"));
  assert_false(loads_a_pair("add.s32 %any, %any, 1;\nmad.lo.s32 %r1, %any, 32, 16;"));
  assert_false(loads_a_pair("add.s32 %r1, %r0, 16;\nst.shared.u16 [%r0], %x;"));
  assert_false(loads_a_pair("add.s32 %r1, %r0, 16;\nbarrier.sync 0;"));
  check_fused(ROWS "add.s32 %r1, %r0, 64;\nadd.s32 %r2, %r0, 16;\nadd.s32 %r3, %r0, 80;\n" TILE_AT(
                  "%a0", "%r0") TILE_AT("%a1", "%r1") TILE_AT("%a2", "%r2") TILE_AT("%a3", "%r3")
                  FIRST BESIDE AFTER AFTER_BESIDE,
              90,
              "at, %r0; bfe.u32 bit, lane, 3, 1; mad.lo.u32 at, bit, 64, at; "
              "bfe.u32 bit, lane, 4, 1; mad.lo.u32 at, bit, 4294967280, at; "
              "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%a2, %a3, %a0, %a1}, [at+16];");
}

static void check_absent(const char* ptx, const char* text) {
  galvan_blob_t optimized;
  assert_ok(gv_ptx_optimize(ptx, 90, &optimized, &(bool){false}));
  assert_null(strstr(optimized.data, text));
  galvan_blob_free(&optimized);
}

#define PAIR TILE_AT("%a0", "%r0") TILE_AT("%a1", "%r1") FIRST BESIDE

// NVRTC gives a variable with no initialiser only the writer that the source has.
static void a_row_from_an_earlier_turn_is_not_a_constant_apart(void** state) {
  (void)state;
  check_fused("$L:\n" ROWS "add.s32 %r1, %r0, 16;\n$M:\n" PAIR "bra $L;\n", 90, ".x2");
  check_absent("$L:\n" ROWS "@%q bra $M;\nadd.s32 %r1, %r0, 16;\n$M:\n" PAIR "bra $L;\n", ".x2");
  check_absent("$L:\n" ROWS PAIR "add.s32 %r1, %r0, 16;\nbra $L;\n", ".x2");
}

static void check_kept(const char* ptx) {
  galvan_blob_t optimized;
  bool is_changed;
  assert_ok(gv_ptx_optimize(ptx, 90, &optimized, &is_changed));
  assert_false(is_changed);
  assert_string_equal(optimized.data, ptx);
  galvan_blob_free(&optimized);
}

#define BASE "ld.param.u64 %rd1, [p];\n"
#define LOADS(between) BASE "ld.global.u32 %r1, [%rd1];\n" between "ld.global.u32 %r2, [%rd1+4];\n"
#define WRITES(between) BASE "st.global.f32 [%rd1], %f1;\n" between "st.global.f32 [%rd1+4], %f2;\n"

static void neighbouring_accesses_get_a_wide_form(void** state) {
  (void)state;
  check_fused(BASE "ld.global.v2.f32 {%f1, %f2}, [%rd1+32];\nld.global.u64 %rd2, [%rd1+24];\n", 90,
              "add.s64 at, %rd1, 24; cvt.u32.u64 low, at; and.b32 low, low, 15; "
              "setp.eq.u32 aligned, low, 0; "
              "@aligned ld.global.v4.b32 {%word1_0, %word1_1, %word1_2, %word1_3}, [at+0]; "
              "@!aligned ld.global.v2.b32 {%word1_0, %word1_1}, [at+0]; "
              "@!aligned ld.global.v2.b32 {%word1_2, %word1_3}, [at+8]; }"
              "\tmov.b32 %f1, %word1_2;\tmov.b32 %f2, %word1_3;\n"
              "\tmov.b64 %rd2, {%word1_0, %word1_1};\n");
  check_fused(LOADS("st.shared.u32 [%r9], %r1;\nld.global.u8 %rs1, [%rd7];\n"), 90, "@aligned");
  check_fused(WRITES("mov.f32 %f1, %f2;\n"), 90, "mov.b32 %word1_0, %f1;\nmov.f32 %f1, %f2;\n");
  check_fused(BASE
              "ld.global.s8 %rs1, [%rd1+-1];\nld.global.s8 %rs2, [%rd1];\n"
              "ld.global.u8 %r3, [%rd1+1];\nld.global.s8 %r4, [%rd1+2];\n",
              90, "shr.u32 part, %word1_0, 24; cvt.s32.s8 %r4, part;");
}

static void accesses_do_not_move_past_what_could_change_them(void** state) {
  (void)state;
  check_kept(LOADS("st.global.u32 [%rd7], %r1;\n"));
  check_kept(LOADS("st.u32 [%rd7], %r1;\n"));
  check_kept(LOADS("atom.global.add.u32 %r7, [%rd7], 1;\n"));
  check_kept(LOADS("ld.relaxed.gpu.global.u32 %r7, [%rd7];\n"));
  check_kept(LOADS("barrier.sync 0;\n"));
  check_kept(LOADS("fence.acq_rel.gpu;\n"));
  check_kept(LOADS("griddepcontrol.wait;\n"));
  check_kept(LOADS("add.s64 %rd1, %rd1, 4;\n"));
  check_kept(LOADS("@%p1 bra $L;\n"));
  check_kept(LOADS("@%p1 "));
  check_kept("\t{ // callseq 0, 0\n" LOADS("\t} // callseq 0\n"));
  check_kept(WRITES("ld.global.f32 %f2, [%rd7];\n"));
  check_kept(WRITES("st.global.f32 [%rd7], %f2;\n"));
  check_kept(WRITES("st.global.u8 [%rd1+1], %rs1;\n"));
  check_kept(BASE "ld.global.u64 %rd1, [%rd1];\nld.global.u64 %rd2, [%rd1+8];\n");
  check_kept(BASE "ld.global.u32 %r1, [%rd1];\nld.global.u32 %r2, [%rd1+8];\n");
  check_kept(BASE "ld.global.cv.u32 %r1, [%rd1];\nld.global.cv.u32 %r2, [%rd1+4];\n");
}

static void a_mask_of_used_bytes_goes_with_its_load(void** state) {
  (void)state;
  check_absent(LOADS("\t.pragma \"used_bytes_mask 13\";\n"), "pragma");
  check_kept(BASE "\t.pragma \"used_bytes_mask 13\";\nld.global.u32 %r1, [%rd1];\n");
}

// With a stride of 8 bytes, lanes 0 and 16 meet in a bank.
#define STORES(stride, between)                                        \
  "{\nmov.u32 %r1, %tid.x;\nmul.lo.s32 %r2, %r1, " stride              \
  ";\n"                                                                \
  "st.shared.u32 [%r2], %r3;\nst.shared.u32 [%r2+260], %r4;\n" between \
  "st.shared.u32 [%r2+520], %r5;\nst.shared.u32 [%r2+780], %r6;\n"

static void stores_change_order_only_where_it_helps_and_cannot_be_seen(void** state) {
  (void)state;
  check_fused(STORES("8", "add.s32 %r5, %r3, 1;\n"), 90, "and.b32 bit, bit, 16;");
  check_kept(STORES("4", ""));
  check_kept(STORES("%r9", ""));
  check_kept(STORES("8", "bar.warp.sync -1;\n"));
  check_kept(STORES("8", "membar.cta;\n"));
  check_kept(STORES("8", "ld.shared.u32 %r5, [%r2];\n"));
  check_kept(STORES("8", "ld.u32 %r5, [%rd2];\n"));
  check_kept(STORES("8", "mov.u32 %r3, 0;\n"));
  check_kept(STORES("8", "@%p1 bra $L;\n"));
}

static bool spreads_from(const char* stride) {
  char ptx[512];
  (void)snprintf(ptx, sizeof ptx, "%s\n%s", stride, STORES("%r9", ""));
  galvan_blob_t optimized;
  assert_ok(gv_ptx_optimize(ptx, 90, &optimized, &(bool){false}));
  bool is_spread = strstr(optimized.data, "%swaps") != NULL;
  galvan_blob_free(&optimized);
  return is_spread;
}

static void samples_follow_a_permutation_of_bytes(void** state) {
  (void)state;
  assert_true(spreads_from("prmt.b32 %r9, 4, 0x80000, 0x7776;"));
  assert_false(spreads_from("prmt.b32 %r9, 4, 0x80000, 0x7770;"));
}

static void what_the_assembler_gets_wrong_is_hidden_from_it(void** state) {
  (void)state;
  check_fused("neg.s32 %r1, %r0;\n", 75,
              "neg.s32 word, %r0;  prmt.b32 word, word, 0, 0x3210; mov.b32 %r1, word; }");
  check_fused("abs.s64 %rd1, %rd0;\n", 75,
              "prmt.b32 high, high, 0, 0x3210; mov.b64 %rd1, {low, high}; }");
  check_fused("min.s32 %r1, %r0, 255;\n", 90, "255; prmt.b32 %r1, %r1, 0, 0x3210;");
  check_fused("max.u16 %rs1, %rs0, 7;\n", 90, "0x9910; cvt.u16.u32 %rs1, word; }");
  check_fused("abs.s16 %rs1, %rs0;\n", 75, "abs.s32 word, word; prmt.b32 word, word, 0, 0x9910;");
  check_fused("sub.s16 %rs1, 0, %rs0;\n", 75, "cvt.s32.s16 word, %rs0; neg.s32 word, word;");
  check_kept("sub.s16 %rs1, 1, %rs0;\n");
  check_fused("sub.s32 %r2, %r0, %r1;\nmov.u32 %r3, %r2;\nshr.s32 %r4, %r3, 1;\n", 90,
              "%r1; prmt.b32 %r2, %r2, 0, 0x3210;");
  check_fused("mul.lo.s16 %rs2, %rs0, %rs1;\ncvt.s32.s16 %r0, %rs2;\n", 90,
              "prmt.b32 word, word, 0, 0x9910; cvt.u16.u32 %rs2, word; }");
  check_fused("sub.s32 %r2, %r0, %r1;\nmin.u32 %r3, %r2, %r0;\n", 90, "%r1; prmt.b32 %r2, %r2,");
  check_kept("ld.param.u32 %r0, [%rd0];\nsub.s32 %r2, %r0, %r1;\nmin.u32 %r3, %r2, %r0;\n");
  check_fused("mul.hi.u32 %r2, %r0, %r1;\ncvt.u64.u32 %rd0, %r2;\n", 75, "prmt.b32 %r2, %r2,");
  check_kept("mul.hi.s32 %r2, %r0, %r1;\nshr.s32 %r3, %r2, 1;\n");
  check_kept("sub.s32 %r2, %r0, %r1;\ncvt.u64.u32 %rd0, %r2;\n");
  check_kept("sub.s32 %r2, %r0, %r1;\nshr.u32 %r3, %r2, 1;\n");
  check_kept("mul.lo.s32 %r2, %r0, 3;\nshr.s32 %r3, %r2, 1;\n");
  check_kept("min.u32 %r1, %r0, 255;\nmax.s64 %rd1, %rd0, 0;\n");
}

static void a_store_does_not_wait_for_a_joined_product_that_writes_its_value(void** state) {
  (void)state;
  check_fused(STORES("8", FIRST BESIDE), 90, "%swaps");
  check_absent(STORES("8", PRODUCT("%r3, %d1, %a0, %b0, %r3, %c1") BESIDE), "%swaps");
}

static struct {
  size_t until_failure;  // 1 fails the next allocation, and 0 none.
  size_t live;
} heap;

static void* reallocate(void* user_data, void* pointer, size_t size) {
  (void)user_data;
  if (heap.until_failure && --heap.until_failure == 0) return NULL;
  heap.live += !pointer;
  return realloc(pointer, size);
}

static void deallocate(void* user_data, void* pointer) {
  (void)user_data;
  heap.live--;
  free(pointer);
}

static void any_allocation_can_fail(void** state) {
  (void)state;
  static const char ptx[] =
      MEMORY STORES("8", "") LOADS("") ".func other()\n" ROWS "add.s32 %r1, %r0, 16;\n" PAIR;
  size_t live = heap.live, failing = 0;
  for (bool has_failed = true; has_failed;) {
    heap.until_failure = ++failing;
    galvan_blob_t optimized = {0};
    galvan_status_t status = gv_ptx_optimize(ptx, 90, &optimized, &(bool){false});
    has_failed = heap.until_failure == 0;
    heap.until_failure = 0;
    assert_error(status, has_failed ? GALVAN_RESOURCE_EXHAUSTED : GALVAN_OK, "");
    galvan_blob_free(&optimized);
    assert_int_equal(heap.live, live);
  }
  assert_true(failing > 10);
}

int main(void) {
  galvan_allocator_t allocator = {sizeof allocator, reallocate, deallocate, NULL};
  if (galvan_allocator_install(&allocator)) return 1;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(products_join),
      cmocka_unit_test(products_stay_apart_when_joining_would_change_a_value),
      cmocka_unit_test(votes_go_only_between_matrix_code_and_a_branch),
      cmocka_unit_test(a_wait_stays_after_a_store),
      cmocka_unit_test(rows_that_are_always_aligned_use_ldmatrix),
      cmocka_unit_test(rows_that_can_be_misaligned_do_not),
      cmocka_unit_test(a_product_takes_its_transpose_from_the_load),
      cmocka_unit_test(tiles_a_constant_apart_load_together),
      cmocka_unit_test(what_the_assembler_gets_wrong_is_hidden_from_it),
      cmocka_unit_test(neighbouring_accesses_get_a_wide_form),
      cmocka_unit_test(accesses_do_not_move_past_what_could_change_them),
      cmocka_unit_test(stores_change_order_only_where_it_helps_and_cannot_be_seen),
      cmocka_unit_test(a_row_from_an_earlier_turn_is_not_a_constant_apart),
      cmocka_unit_test(a_mask_of_used_bytes_goes_with_its_load),
      cmocka_unit_test(a_store_does_not_wait_for_a_joined_product_that_writes_its_value),
      cmocka_unit_test(any_allocation_can_fail),
      cmocka_unit_test(samples_follow_a_permutation_of_bytes),
      cmocka_unit_test(turing_has_no_deeper_instruction),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

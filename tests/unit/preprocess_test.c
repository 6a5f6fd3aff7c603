// Expected tokens follow from the rules of the C++17 standard, and `clang++ -E` where it
// leaves them open or clang extends them.
#include "msl/preprocess/preprocess.h"

#include "base/memory.h"
#include "support/check.h"

static const galvan_header_t headers[] = {
    {"once.h", "#pragma once\nonce"},
    {"guard.h", "#ifndef G\n#define G\nguard\n#endif\n"},
    {"half_guard.h", "#ifndef H\n#define H\nfirst\n#else\nagain\n#endif\n"},
    {"plain.h", "plain"},
    {"level.h", "__INCLUDE_LEVEL__ TWICE"},
    {"a/b.h", "#include \"c.h\"\n#include \"../plain.h\"\n__FILE__"},
    {"a/c.h", "nested"},
    {"self.h", "#include \"self.h\""},
    {"open.h", "#if 1"},
};

static const char* const defines[] = {"ONE", "TWICE(x)=x x"};

static const galvan_library_options_t options = {.path = "t.metal",
                                                 .defines = defines,
                                                 .define_count = GV_COUNT(defines),
                                                 .headers = headers,
                                                 .header_count = GV_COUNT(headers)};

typedef struct run_t {
  const char* source;
  bool wants_positions;
  gv_text_t tokens;
} run_t;

static void spell_tokens(gv_msl_context_t* context, void* argument) {
  run_t* run = argument;
  gv_preprocess_input_t input = {run->source, strlen(run->source), &options};
  gv_preprocessed_t result = gv_msl_preprocess(context, &input);
  for (const gv_token_t* token = result.tokens; token->kind != GV_TOKEN_END; token++) {
    if (token->file->is_builtin) continue;
    gv_text_format(&run->tokens, token->kind == GV_TOKEN_PRAGMA ? "%s#(%s)" : "%s%s",
                   run->tokens.size ? " " : "", token->atom->text);
    if (run->wants_positions) gv_text_format(&run->tokens, "@%u:%u", token->line, token->column);
  }
}

static galvan_status_t preprocess(run_t* run) {
  gv_msl_context_t context = {0};
  galvan_status_t status = gv_msl_run(&context, spell_tokens, run);
  gv_msl_context_free(&context);
  return status;
}

static void assert_run_gives(run_t run, const char* expected) {
  assert_ok(preprocess(&run));
  assert_string_equal(gv_text_get(&run.tokens), expected);
  gv_text_free(&run.tokens);
}

static void assert_gives(const char* source, const char* expected) {
  assert_run_gives((run_t){source}, expected);
}

static void assert_refused(const char* source, galvan_code_t code, const char* message) {
  run_t run = {source};
  assert_error(preprocess(&run), code, message);
  gv_text_free(&run.tokens);
}

static void assert_inlining_keeps(const char* source) {
  galvan_blob_t text;
  assert_ok(
      gv_msl_inline_includes(&(gv_preprocess_input_t){source, strlen(source), &options}, &text));
  assert_contains(text.data, source);
  galvan_blob_free(&text);
}

static void tokens_are_longest_matches(void** state) {
  (void)state;
  assert_gives("a+++b>>=c->*d...e::f[[g]]", "a ++ + b >>= c ->* d ... e :: f [ [ g ] ]");
  assert_gives("0x1.8p-1f 1e+3h .5bf 1'000u v.x", "0x1.8p-1f 1e+3h .5bf 1'000u v . x");
  assert_gives("u8\"a\\\"//\" '\\'' R\"x(a)\"\n)x\" not b",
               "u8\"a\\\"//\" '\\'' R\"x(a)\"\n)x\" ! b");
  assert_gives("a/* x\n */b // c \\\n d\nfo\\\no", "a b foo");
  assert_gives("a\302\240= 1\302\240+\302\2402", "a = 1 + 2");
}

static void raw_strings_keep_their_splices(void** state) {
  (void)state;
  const char* source = "a\\\nb R\\\n\"(c\\ \nd)\\\n\")\" __LINE__ \\\nR\"(e)\"";
  assert_gives(source, "ab R\"(c\\ \nd)\\\n\")\" 5 R\"(e)\"");
  assert_inlining_keeps(source);
}

static void digraphs_are_punctuators(void** state) {
  (void)state;
  assert_gives("<%a<:0:>%> a<::b> a<::> a<:::b:> a<<:b",
               "{ a [ 0 ] } a < :: b > a [ ] a [ :: b ] a << : b");
  assert_gives("%:define f(a, b) %:a a%:%:b\n%:if 0\n%:else\nf(<, %) f(<:,)\n%:endif",
               "\"<\" { \"<:\" [");
}

static void positions_survive_every_way_of_saving(void** state) {
  (void)state;
  const char* sources[] = {"a /*\xE9\n*/ b\\\n  c\n\td",
                           "\357\273\277a /*\r\n*/ b\\\r\n  c\r\n\td\r\n",
                           "a /*\r*/ b\\\r  c\r\td"};
  for (size_t i = 0; i < GV_COUNT(sources); i++) {
    assert_run_gives((run_t){sources[i], true}, "a@1:1 b@2:4 c@3:3 d@4:2");
  }
  assert_run_gives((run_t){"#define F(x) (x)\n F(\n y)\n#line 40\nz", true},
                   "(@2:2 y@3:2 )@2:2 z@40:1");
  assert_gives("#line 10 /*\n*/\n__LINE__", "11");
}

static void macros_are_rescanned_but_never_recursive(void** state) {
  (void)state;
  assert_gives("ONE TWICE(ONE) TWICE", "1 1 1 TWICE");
  assert_gives("#define a b a\n#define b a\na b", "a a b a");
  assert_gives("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
  assert_gives("#define id(x) x\n#define n id(n)\nid(id(n)) id(id)(3)", "n id ( 3 )");
  assert_gives("#define open id(\n#define id(x) [x]\nopen (a, b))", "[ ( a , b ) ]");
  assert_gives("#define f() 1\nf( ) f\n() TWICE(\n#if 0\nx\n#else\ny\n#endif\n)", "1 1 y y");
  assert_gives("TWICE\n#if 1\n(a)\n#endif\n#include <level.h>\n(b)", "TWICE ( a ) 1 TWICE ( b )");
}

static void arguments_are_stringised_and_pasted(void** state) {
  (void)state;
  assert_gives("#define s(x) #x\n#define xs(x) s(x)\ns(ONE) xs(ONE) s( a  +\"\\n\"b ) s()",
               "\"ONE\" \"1\" \"a +\\\"\\\\n\\\"b\" \"\"");
  assert_gives("#define c(a, b, c) a##b##c\nc(O,N,E) c(,,) c(x,,y) c(,1 2,3) c(<,<,=) c(ONE,_,)",
               "1 xy 1 23 <<= ONE_");
  assert_gives("#define v(f, ...) f(0, ##__VA_ARGS__) #__VA_ARGS__\nv(a) v(b, 1,2)",
               "a ( 0 ) \"\" b ( 0 , 1 , 2 ) \"1,2\"");
  assert_gives("#define E\n#define o(x, ...) x __VA_OPT__((, __VA_ARGS__))\no(1) o(2, E) o(3, 4)",
               "1 2 3 ( , 4 )");
  assert_gives("#define w(x) x##_ #x x\nw(and)", "and_ \"and\" &&");
  assert_gives("#define n(rest...) [rest]\nn(1, 2)", "[ 1 , 2 ]");
}

static void empty_pieces_keep_their_spaces(void** state) {
  (void)state;
  assert_gives(
      "#define s(...) #__VA_ARGS__\n#define xs(...) s(__VA_ARGS__)\n"
      "#define f(a, b) xs(x a+y) xs(x a##b) xs([a ## b])\nf(, y)",
      "\"x +y\" \"x y\" \"[y]\"");
  assert_gives("#define s(x) #x\n#define o(...) s(a __VA_OPT__(b)+c)\no(1) o()",
               "\"a b+c\" \"a +c\"");
  assert_gives("#define s(x) #x\n#define o(x, ...) s([x##__VA_OPT__( a)])\no(, 1)", "\"[ a]\"");
  assert_gives(
      "#define s(x) #x\n#define xs(x) s(x)\n#define f(a) 1 a\n#define g(a) a 2\n#define o(...) "
      "-__VA_OPT__( )\nxs(f()+g()) xs([o()])",
      "\"1 +2\" \"[- ]\"");
}

static void optional_groups_are_stringised_and_pasted(void** state) {
  (void)state;
  assert_gives("#define f(x, ...) a ## __VA_OPT__(x y)\nf(ONE, 1) f(, 1) f(ONE)", "a1 y a y a");
  assert_gives("#define f(x, ...) __VA_OPT__(y x) ## b\nf(ONE, 1) f(, 1) f(ONE)", "y 1b y b b");
  assert_gives("#define f(x, ...) __VA_OPT__(a##x) ## b\nf(c, 1) f(, 1)", "acb a b");
  assert_gives("#define f(x, ...) #__VA_OPT__(x  x##x #x)\nf(ONE, 1) f(ONE)",
               "\"1 ONEONE \\\"ONE\\\"\" \"\"");
  assert_refused("#define f(...) a __VA_OPT__(## b)\nf(1)", GALVAN_COMPILE_ERROR,
                 "t.metal:1:18: error: '##' needs a token on each side");
}

static void a_comma_goes_only_with_an_absent_argument(void** state) {
  (void)state;
  assert_gives("#define f(x, ...) [x, ##__VA_ARGS__]\nf(a) f(a,) f()", "[ a ] [ a , ] [ ]");
  assert_gives("#define E\n#define f(...) [a, ##__VA_ARGS__]\nf() f(E)", "[ a ] [ a , ]");
  assert_gives("#define f(x, ...) [a, x##__VA_ARGS__]\nf() f(,)", "[ a ] [ a , ]");
  assert_gives(
      "#define s(...) #__VA_ARGS__\n#define f(x, ...) s(x, ## __VA_ARGS__)\nf(a,b) f(a, b)",
      "\"a,b\" \"a, b\"");
}

static void a_macro_is_on_the_line_where_its_use_ends(void** state) {
  (void)state;
  assert_gives("#define f(x) x __LINE__\nf(\n__LINE__\n) f(f(\n)\n)", "3 4 5 6");
  assert_gives("#define f(x, y) x##y TWICE(__LINE__)\nf(__LINE__,\n)", "3 3 3");
  assert_gives("#define f(x, y) y x __LINE__\n#define open f(__LINE__,\nopen\n__LINE__\n)",
               "4 3 5");
}

static void conditions_follow_c_arithmetic(void** state) {
  (void)state;
  const char* truths[] = {"1 + 2 * 3 == 7",
                          "-1 < 0 && !(-1 < 0u)",
                          "0 ? 1 / 0 : 1",
                          "1 || 1 / 0",
                          "-7 / 2 == -3 && -7 % 2 == -1",
                          "-8 >> 1 == -4",
                          "~0u >> 64 == 1 && 1 << 64 == 0",
                          "u'a' - 98 > 0 && L'a' - 98 < 0",
                          "10 - 3 - 2 == 5",
                          "0x10 + 010 + 0b10 == 26",
                          "'a' == 97 && '\\n' == 10",
                          "'\\377' == -1 && L'\\x7f' == 127",
                          "true && !unknown",
                          "defined ONE && !defined(TWO)",
                          "(2 | 4 ^ 5 & 3) == 7 and 2 >= 2",
                          "__has_include(<a/c.h>) && !__has_include(\"no.h\")"};
  for (size_t i = 0; i < GV_COUNT(truths); i++) {
    gv_text_t source = {0};
    gv_text_format(&source, "#if !(%s)\nno\n#elif %s\nyes\n#elif 1 / 0\n#else\nno\n#endif",
                   truths[i], truths[i]);
    assert_gives(source.data, "yes");
    gv_text_free(&source);
  }
  assert_gives("#define A B\n#define id(x) x\n#if defined(A) && !id(defined(A))\nx\n#endif", "x");
  assert_gives("#if 0\n#if 1\ndon't\n#else\n#bad\n#endif\n#else\nx\n#endif", "x");
}

static void files_are_included_as_often_as_they_allow(void** state) {
  (void)state;
  assert_gives("#include <once.h>\n#include \"once.h\"\n#import <plain.h>\n#import <plain.h>",
               "once plain");
  assert_gives("#include <guard.h>\n#include <guard.h>\n#undef G\n#include <guard.h>",
               "guard guard");
  assert_gives("#include <half_guard.h>\n#include <half_guard.h>", "first again");
  assert_gives("#define N <a/b.h>\n#include N\n__LINE__", "nested plain \"a/b.h\" 3");
}

static void pragmas_become_tokens(void** state) {
  (void)state;
  assert_gives("#define P(x) _Pragma(#x)\n#pragma unroll ONE\nP(METAL fp contract(off)) x",
               "#(unroll 1) #(METAL fp contract(off)) x");
  assert_gives("#pragma push_macro(\"ONE\")\n#undef ONE\nONE\n#pragma pop_macro(\"ONE\")\nONE",
               "ONE 1");
  assert_gives("#ifdef _Pragma\n_Pragma(\"unroll\")\n#endif", "#(unroll)");
}

static void errors_have_a_place(void** state) {
  (void)state;
  const char* cases[][2] = {
      {"\n#include \"no.h\"", "t.metal:2:10: error: 'no.h' file not found"},
      {"#include <open.h>\n#endif", "open.h:1:2: error: this '#if' has no '#endif'"},
      {"#endif", "has no '#if'"},
      {"#if 1\n#else\n#else\n#endif", "t.metal:3:2: error: '#else' follows '#else'"},
      {"#if 1 +\n#endif", "expected a value"},
      {"#if 1 / 0\n#endif", "division by zero"},
      {"#if '\\e'\n#endif", "unknown escape sequence"},
      {"#if L'\\xff'\n#endif", "too large a character"},
      {"#if '\\x100000041'\n#endif", "too large a character"},
      {"#include \"../../plain.h\"", "file not found"},
      {"#error it's bad", "#error it's bad"},
      {"x /* y", "t.metal:1:3: error: unterminated comment"},
      {"\"x", "quote is not closed"},
      {"a @", "stray '@'"},
      {"TWICE(1, 2)", "takes 1 arguments, but 2 were given"},
      {"TWICE(1", "has no ')'"},
      {"#define c(a, b) a##b\nc(/, /)", "t.metal:2:3: error: pasting"},
      {"#define f(a, a)", "two parameters"},
      {"#define f(a) #b", "needs a macro parameter"},
      {"\xFF\xFEk", "UTF-16"},
  };
  for (size_t i = 0; i < GV_COUNT(cases); i++) {
    assert_refused(cases[i][0], GALVAN_COMPILE_ERROR, cases[i][1]);
  }
}

static void runaway_source_is_refused(void** state) {
  (void)state;
  assert_refused("#include \"self.h\"", GALVAN_OUT_OF_RANGE, "limit of 200");
  // One doubles the tokens 40 times, and the other the length of one token.
  const char* doublers[] = {"#define D(x) x x\n", "#define D(x) E(x)\n#define E(x) x##x\n"};
  for (size_t i = 0; i < GV_COUNT(doublers); i++) {
    gv_text_t source = {0};
    gv_text_string(&source, doublers[i]);
    for (int level = 0; level < 40; level++) gv_text_string(&source, "D(");
    gv_text_string(&source, "x))))))))))))))))))))))))))))))))))))))))");
    assert_refused(source.data, GALVAN_OUT_OF_RANGE, "past the limit");
    gv_text_free(&source);
  }
  gv_text_t source = {0};
  gv_text_string(&source, "#define M0\n");
  for (int level = 1; level <= 40; level++) {
    gv_text_format(&source, "#define M%d M%d M%d\n", level, level - 1, level - 1);
  }
  gv_text_string(&source, "M40");
  assert_refused(source.data, GALVAN_OUT_OF_RANGE, "past the limit");
  source.size = 0;
  gv_text_string(&source, "#if ");
  for (int level = 0; level < 5000; level++) gv_text_char(&source, '(');
  assert_refused(source.data, GALVAN_OUT_OF_RANGE, "limit of 1000");
  gv_text_free(&source);
}

static void inlining_keeps_meaning_and_lines(void** state) {
  (void)state;
  const char* source =
      "#if 0\n#include \"once.h\"\n#endif\n#include \"once.h\" // x\n#include \"once.h\"\n"
      "#if __has_include(<plain.h>)\n#import <plain.h>\n#import <plain.h>\n#endif\n"
      "TWICE(\\\nx) __LINE__";
  galvan_blob_t text;
  assert_ok(
      gv_msl_inline_includes(&(gv_preprocess_input_t){source, strlen(source), &options}, &text));
  assert_null(strstr(text.data, "include"));
  assert_null(strstr(text.data, "import"));
  assert_gives(text.data, "once plain x x 11");
  galvan_blob_free(&text);
  assert_inlining_keeps("#include <metal_stdlib>\n#include <unknown>\n#if what?\n");
}

static void inlining_refuses_a_local_name_from_a_macro(void** state) {
  (void)state;
  const char* sources[] = {"#define N \"plain.h\"\n#include N",
                           "#define N <plain.h>\n#if __has_include(N)\n#endif",
                           "#define HAS(x) __has_include(x)\n#if HAS(\"plain.h\")\n#endif"};
  galvan_blob_t text;
  for (size_t i = 0; i < GV_COUNT(sources); i++) {
    gv_preprocess_input_t input = {sources[i], strlen(sources[i]), &options};
    assert_error(gv_msl_inline_includes(&input, &text), GALVAN_UNSUPPORTED, "t.metal:2:");
  }
  const char* source =
      "#define N <metal_stdlib>\n#include N\n#ifdef EXTRA\n#include EXTRA\n#endif\n#if what?\n";
  assert_ok(
      gv_msl_inline_includes(&(gv_preprocess_input_t){source, strlen(source), &options}, &text));
  assert_contains(text.data, source);
  galvan_blob_free(&text);
}

static void inlining_follows_a_cycle_once(void** state) {
  (void)state;
  const galvan_header_t cycles[] = {
      {"twice.h", "#ifndef SECOND\n#define SECOND\none\n#include \"twice.h\"\n#else\ntwo\n#endif"},
      {"a.h", "#ifndef A\n#define A\n#include \"b.h\"\na\n#endif"},
      {"b.h", "#ifndef B\n#define B\n#include \"a.h\"\nb\n#endif"},
      {"endless.h", "#include \"endless.h\""},
  };
  const galvan_library_options_t own = {sizeof own, .headers = cycles, .header_count = 4};
  const char* source = "#include \"twice.h\"\n#include \"a.h\"\n#include \"b.h\"\n";
  galvan_blob_t text;
  assert_ok(gv_msl_inline_includes(&(gv_preprocess_input_t){source, strlen(source), &own}, &text));
  assert_gives(text.data, "one two b a");
  galvan_blob_free(&text);
  source = "#include \"endless.h\"";
  assert_ok(gv_msl_inline_includes(&(gv_preprocess_input_t){source, strlen(source), &own}, &text));
  assert_contains(text.data, "#error Galvan follows a cycle of headers only once");
  galvan_blob_free(&text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(tokens_are_longest_matches),
      cmocka_unit_test(raw_strings_keep_their_splices),
      cmocka_unit_test(digraphs_are_punctuators),
      cmocka_unit_test(positions_survive_every_way_of_saving),
      cmocka_unit_test(macros_are_rescanned_but_never_recursive),
      cmocka_unit_test(arguments_are_stringised_and_pasted),
      cmocka_unit_test(empty_pieces_keep_their_spaces),
      cmocka_unit_test(optional_groups_are_stringised_and_pasted),
      cmocka_unit_test(a_comma_goes_only_with_an_absent_argument),
      cmocka_unit_test(a_macro_is_on_the_line_where_its_use_ends),
      cmocka_unit_test(conditions_follow_c_arithmetic),
      cmocka_unit_test(files_are_included_as_often_as_they_allow),
      cmocka_unit_test(pragmas_become_tokens),
      cmocka_unit_test(errors_have_a_place),
      cmocka_unit_test(runaway_source_is_refused),
      cmocka_unit_test(inlining_keeps_meaning_and_lines),
      cmocka_unit_test(inlining_refuses_a_local_name_from_a_macro),
      cmocka_unit_test(inlining_follows_a_cycle_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

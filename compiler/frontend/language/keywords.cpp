// Spells MSL's keywords and attributes as Clang's parser takes them, and refuses the keywords of
// C++ that Metal lacks.
//
//   kernel void f(device int* p [[buffer(0)]])
//     ->  __attribute__((annotate("kernel"))) void f(__global int* p
//     __attribute__((annotate("buffer", 0))))
//
// Every new token has the position of the one that it stands for.
#include "frontend/language/tokens.h"

namespace galvan {
namespace {

// The attributes that mean something to a kernel, beside its built-in inputs. Those of other
// stages, and unknown ones, are dropped.
constexpr StringRef annotations[] = {
    "buffer",
    "threadgroup",
    "id",
    "function_constant",
    "host_name",
    "kernel",
    "max_total_threads_per_threadgroup",
    "required_threads_per_threadgroup",
    "texture",
    "sampler",
    "stage_in",
    "vertex",
    "fragment",
    "mesh",
    "object",
    "intersection",
    "visible",
    "stitchable",
};
constexpr StringRef input_prefixes[] = {"thread", "dispatch_", "simdgroup", "quadgroup", "grid_"};
constexpr StringRef standard_attributes[] = {"noreturn", "likely", "unlikely"};
constexpr StringRef stages[] = {"kernel", "vertex", "fragment"};

constexpr struct {
  tok::TokenKind keyword;
  const char* message;
} missing_keywords[] = {
    {tok::kw_double, "'double' does not exist in Metal; use 'float'"},
    {tok::kw_goto, "'goto' does not exist in Metal"},
    {tok::kw_virtual, "'virtual' does not exist in Metal"},
    {tok::kw_new, "'new' does not exist in Metal"},
    {tok::kw_dynamic_cast, "'dynamic_cast' does not exist in Metal"},
    {tok::kw_typeid, "'typeid' does not exist in Metal"},
    {tok::kw_try, "'try' does not exist in Metal, which has no exceptions"},
    {tok::kw_throw, "'throw' does not exist in Metal, which has no exceptions"},
    {tok::kw_register, "'register' does not exist in Metal"},
    {tok::kw_thread_local, "'thread_local' does not exist in Metal"},
    {tok::kw__Complex, "'_Complex' does not exist in Metal"},
};

// Not after `&` or `&&`, which can also end a method's qualifiers.
bool expects_operand(const Token& token) {
  return token.is(tok::kw_return) ||
         (tok::getPunctuatorSpelling(token.getKind()) &&
          !token.isOneOf(tok::r_paren, tok::r_square, tok::amp, tok::ampamp));
}

class Translator {
 public:
  Translator(Sema& sema, ArrayRef<Token> written, std::vector<Token>& out)
      : sema_(sema), rest_(written), out_(out) {}

  void run() {
    while (!rest_.empty()) {
      location_ = rest_[0].getLocation();
      size_t used = 1;
      if (next_is(0, tok::l_square) && next_is(1, tok::l_square)) {
        used = translate_attributes();
      } else if (next_is(0, tok::identifier)) {
        used = translate_word(word_of(rest_[0]));
      } else {
        check_keyword();
        out_.push_back(rest_[0]);
      }
      rest_ = rest_.drop_front(std::min(used, rest_.size()));
    }
  }

 private:
  template <class... Kinds>
  bool next_is(size_t distance, Kinds... kinds) const {
    return distance < rest_.size() && (rest_[distance].is(kinds) || ...);
  }

  void add(tok::TokenKind kind, StringRef word = {}) {
    Token token;
    token.startToken();
    token.setKind(kind);
    token.setLocation(location_);
    token.setLength(1);
    if (!word.empty()) token.setIdentifierInfo(&sema_.Context.Idents.get(word, kind));
    out_.push_back(token);
  }

  void add_literal(tok::TokenKind kind, const std::string& text) {
    static llvm::StringMap<Token> literals;
    auto [known, is_new] = literals.try_emplace(text);
    if (is_new) {
      known->second.startToken();
      known->second.setKind(kind);
      sema_.PP.CreateString(text, known->second, location_, location_);
    }
    out_.push_back(known->second);
  }

  void add_in_parentheses(llvm::function_ref<void()> add_inside) {
    add(tok::l_paren);
    add_inside();
    add(tok::r_paren);
  }

  void add_gnu_attribute(StringRef name, llvm::function_ref<void()> add_arguments) {
    add(tok::kw___attribute, "__attribute__");
    add_in_parentheses([&] {
      add_in_parentheses([&] {
        add(tok::identifier, name);
        add_in_parentheses(add_arguments);
      });
    });
  }

  // An annotation's arguments must be constants, and a parameter's function constant is none.
  void add_annotation(StringRef name, ArrayRef<Token> arguments) {
    add_gnu_attribute("annotate", [&] {
      add_literal(tok::string_literal, ("\"" + name + "\"").str());
      if (arguments.empty()) return;
      add(tok::comma);
      auto add_arguments = [&] { translate_tokens(sema_, arguments, out_); };
      if (name != "function_constant") return add_arguments();
      add(tok::kw_sizeof, "sizeof");
      add_in_parentheses(add_arguments);
    });
  }

  void translate_attribute(ArrayRef<Token> attribute) {
    StringRef name = word_of(attribute[0]);
    location_ = attribute[0].getLocation();
    bool has_scope = attribute.size() > 2 && attribute[1].is(tok::coloncolon);
    bool is_ours = has_scope && (name == "galvan" || name == "metal");
    if (is_ours) name = word_of((attribute = attribute.drop_front(2))[0]);
    if (is_ours || llvm::is_contained(annotations, name) ||
        llvm::any_of(input_prefixes, [&](StringRef prefix) { return name.starts_with(prefix); })) {
      add_annotation(
          name, attribute.size() > 3 ? attribute.drop_front(2).drop_back() : ArrayRef<Token>());
    } else if (has_scope || llvm::is_contained(standard_attributes, name)) {
      add(tok::l_square), add(tok::l_square);
      llvm::append_range(out_, attribute);
      add(tok::r_square), add(tok::r_square);
    }
  }

  // Just past the bracket that closes the one at `open`, or 0.
  size_t skip_brackets(size_t open) const {
    int depth = 0;
    for (size_t at = open; at < rest_.size() && !next_is(at, tok::semi); at++) {
      depth += next_is(at, tok::l_square) - next_is(at, tok::r_square);
      if (depth == 0) return at + 1;
    }
    return 0;
  }

  // Returns how many tokens it used. In `x [[id(0)]] [4]`, a GNU attribute must follow the length.
  size_t translate_attributes() {
    size_t end = skip_brackets(0);
    if (!end) return refuse(sema_, location_, "this attribute has no ']]'"), 2;
    size_t used = end;
    while (next_is(used, tok::l_square) && !next_is(used + 1, tok::l_square) &&
           skip_brackets(used)) {
      used = skip_brackets(used);
    }
    translate_tokens(sema_, rest_.slice(end, used - end), out_);
    int depth = 0;
    for (size_t begin = 2, at = begin; at <= end - 2; at++) {
      depth += next_is(at, tok::l_paren) - next_is(at, tok::r_paren);
      if (at < end - 2 && (depth || !next_is(at, tok::comma))) continue;
      if (at > begin) translate_attribute(rest_.slice(begin, at - begin));
      begin = at + 1;
    }
    return used;
  }

  // Whether the address space that comes next qualifies a method.
  bool ends_declarator() const {
    size_t after = 1;
    while (next_is(after, tok::kw_const, tok::kw_volatile)) after++;
    return next_is(after, tok::l_brace, tok::colon, tok::equal, tok::semi, tok::arrow,
                   tok::kw_noexcept);
  }

  // Only keywords can qualify a method, so hooks/address_spaces.cpp reads which space this was.
  void add_foreign_space(size_t index) {
    if (ends_declarator()) return add(tok::kw___generic, "__generic");
    add_gnu_attribute("address_space", [&] {
      add_literal(tok::numeric_constant, std::to_string(space::first_foreign + index));
    });
  }

  // Returns how many tokens it used.
  size_t translate_word(StringRef word) {
    const auto* foreign = llvm::find(space::foreign, word);
    if (word == "thread") {
      add(tok::kw___private, "__private");
    } else if (word == "device") {
      add(tok::kw___global, "__global");
    } else if (word == "threadgroup") {
      add(tok::kw___local, "__local");
    } else if (word == "constant") {
      if (!ends_declarator()) add(tok::kw_const, "const");
      add(tok::kw___constant, "__constant");
    } else if (word == "half") {
      add(tok::kw_half, "half");
    } else if (word.trim('_') == "packed_vector_type" && next_is(1, tok::l_paren)) {
      refuse(sema_, location_, "'" + word + "' is not supported; use 'packed_vec<T, N>'");
      out_.push_back(rest_[0]);
    } else if (word == "__builtin_astype") {
      add(tok::kw___builtin_astype, word);
    } else if (word == "coherent" && next_is(1, tok::l_paren) && next_is(3, tok::r_paren)) {
      return 4;
    } else if (word == "coherent" && next_is(1, tok::identifier, tok::kw_const, tok::kw_volatile)) {
      return 1;
    } else if (foreign != std::end(space::foreign)) {
      add_foreign_space(foreign - space::foreign);
    } else if (llvm::is_contained(stages, word)) {
      add_annotation(word, {});
    } else {
      out_.push_back(rest_[0]);
    }
    return 1;
  }

  void check_keyword() {
    if (next_is(0, tok::kw_long) && next_is(1, tok::kw_long)) {
      refuse(sema_, location_, "'long long' does not exist in Metal; 'long' has 64 bits");
    }
    if (next_is(0, tok::kw_delete) && !next_is(1, tok::semi)) {
      refuse(sema_, location_, "'delete' does not exist in Metal");
    }
    if (next_is(0, tok::kw_noexcept) && !out_.empty() && expects_operand(out_.back())) {
      refuse(sema_, location_, "the operator 'noexcept' does not exist in Metal");
    }
    for (auto [keyword, message] : missing_keywords) {
      if (rest_[0].is(keyword)) refuse(sema_, location_, message);
    }
  }

  Sema& sema_;
  ArrayRef<Token> rest_;
  std::vector<Token>& out_;
  SourceLocation location_;
};

}  // namespace

void translate_tokens(Sema& sema, ArrayRef<Token> written, std::vector<Token>& out) {
  Translator(sema, written, out).run();
}

}  // namespace galvan

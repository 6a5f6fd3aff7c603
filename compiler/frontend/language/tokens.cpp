#include "frontend/language/tokens.h"

#include <clang/Lex/LiteralSupport.h>

namespace galvan {
namespace {

// The name in a statement's `host_name("a" "b")`, if it is made of literals.
std::optional<std::string> find_host_name(Preprocessor& preprocessor, ArrayRef<Token> statement) {
  statement =
      statement.drop_until([](const Token& token) { return word_of(token) == "host_name"; });
  if (statement.size() < 4) return std::nullopt;
  statement = statement.drop_front(2);
  ArrayRef<Token> strings =
      statement.take_while([](const Token& token) { return token.is(tok::string_literal); });
  if (strings.empty() || strings.size() == statement.size()) return std::nullopt;
  if (statement[strings.size()].isNot(tok::r_paren)) return std::nullopt;
  return StringLiteralParser(strings, preprocessor).GetString().str();
}

// The explicit instantiation with which `rest` starts, or nothing.
ArrayRef<Token> find_instantiation(ArrayRef<Token> rest) {
  if (rest[0].isNot(tok::kw_template) || rest.size() < 2 || rest[1].is(tok::less)) return {};
  size_t size = rest.take_until([](const Token& token) { return token.is(tok::semi); }).size();
  return size < rest.size() ? rest.take_front(size + 1) : ArrayRef<Token>();
}

// The `namespace a::b {` with which `rest` starts, or nothing.
ArrayRef<Token> find_namespace_head(ArrayRef<Token> rest) {
  if (rest[0].isNot(tok::kw_namespace)) return {};
  size_t size = 1;
  while (size < rest.size() && rest[size].isOneOf(tok::identifier, tok::coloncolon)) size++;
  bool opens = size < rest.size() && rest[size].is(tok::l_brace);
  return opens ? rest.take_front(size + 1) : ArrayRef<Token>();
}

std::vector<Token> enclose(Sema& sema, ArrayRef<Token> statement, ArrayRef<ArrayRef<Token>> heads) {
  std::vector<Token> tokens;
  for (ArrayRef<Token> head : heads) llvm::append_range(tokens, head);
  translate_tokens(sema, statement, tokens);
  Token close = statement.back();
  close.setKind(tok::r_brace);
  tokens.insert(tokens.end(), heads.size(), close);
  return tokens;
}

}  // namespace

void prepare_tokens(Sema& sema, Tokens& tokens) {
  ArrayRef<Token> written = tokens.written;
  std::vector<ArrayRef<Token>> namespaces;
  size_t other_braces = 0;
  size_t translated = 0;
  for (size_t at = 0; at < written.size(); at++) {
    if (written[at].is(tok::l_brace)) other_braces++;
    if (written[at].is(tok::r_brace) && other_braces) {
      other_braces--;
    } else if (written[at].is(tok::r_brace) && !namespaces.empty()) {
      namespaces.pop_back();
    }
    if (other_braces) continue;
    if (ArrayRef<Token> head = find_namespace_head(written.drop_front(at)); !head.empty()) {
      namespaces.push_back(head);
      at += head.size() - 1;
    }
    if (at && written[at - 1].isOneOf(tok::coloncolon, tok::period, tok::arrow)) continue;
    ArrayRef<Token> statement = find_instantiation(written.drop_front(at));
    std::optional<std::string> name = find_host_name(sema.PP, statement);
    if (!name) continue;
    translate_tokens(sema, written.slice(translated, at - translated), tokens.declarations);
    tokens.instantiations.push_back({*name, enclose(sema, statement, namespaces)});
    translated = at + statement.size();
    at = translated - 1;
  }
  translate_tokens(sema, written.drop_front(translated), tokens.declarations);
}

}  // namespace galvan

// A source's tokens, between the preprocessor and the parser.
#ifndef GALVAN_COMPILER_FRONTEND_LANGUAGE_TOKENS_H
#define GALVAN_COMPILER_FRONTEND_LANGUAGE_TOKENS_H

#include "frontend/language/clang.h"

namespace galvan {

// `template [[host_name("name")]] ...;`, inside the namespaces that held it. A file can have
// thousands, so each is parsed only when its kernel is wanted.
struct Instantiation {
  std::string name;
  std::vector<Token> tokens;
};

struct Tokens {
  std::vector<Token> written;       // As the preprocessor gave them.
  std::vector<Token> declarations;  // For the parser, without the instantiations.
  std::vector<Instantiation> instantiations;
};

// Fills in the rest from `written`.
void prepare_tokens(Sema& sema, Tokens& tokens);

// keywords.cpp: appends `written` in Clang's spelling.
void translate_tokens(Sema& sema, ArrayRef<Token> written, std::vector<Token>& out);

// limits.cpp: refuses what would nest too deeply for Clang's recursion, and returns false.
bool check_nesting(Sema& sema, ArrayRef<Token> written);

// Empty unless the token is an identifier or a keyword.
inline StringRef word_of(const Token& token) {
  const IdentifierInfo* identifier = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
  return identifier ? identifier->getName() : "";
}

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_LANGUAGE_TOKENS_H

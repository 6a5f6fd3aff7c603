// Bounds the depth of the syntax tree, which Clang walks by recursion.
//
// No path from the root to a leaf is longer than the operators and keywords of the statements and
// brackets that are open at that leaf, so those are counted.
#include "frontend/language/tokens.h"

namespace galvan {
namespace {

constexpr size_t max_depth = 10000;

struct Bracket {
  size_t depth;       // At its opening.
  bool holds_a_list;  // Its commas separate values, and are not operators.
};

bool opens_list(const Token& bracket, const Token& before) {
  if (bracket.isNot(tok::l_brace)) return false;
  return before.isOneOf(tok::equal, tok::l_brace, tok::comma, tok::identifier, tok::r_square,
                        tok::greater, tok::l_paren, tok::kw_return);
}

}  // namespace

bool check_nesting(Sema& sema, ArrayRef<Token> written) {
  std::vector<Bracket> open = {{0, true}};
  size_t depth = 0;
  for (size_t at = 1; at + 1 < written.size(); at++) {
    const Token& token = written[at];
    bool continues = written[at + 1].is(tok::kw_else);
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      open.push_back({++depth, opens_list(token, written[at - 1])});
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && open.size() > 1) {
      Bracket closed = open.back();
      open.pop_back();
      bool ends_statement = token.is(tok::r_brace) && !closed.holds_a_list && !continues;
      depth =
          ends_statement ? open.back().depth : closed.depth - written[at + 1].isNot(tok::l_paren);
    } else if (token.is(tok::semi) ? !continues
                                   : token.is(tok::comma) && open.back().holds_a_list) {
      depth = open.back().depth;
    } else if (token.isNot(tok::identifier) && !token.isLiteral()) {
      depth++;
    }
    if (depth <= max_depth) continue;
    refuse(sema, token.getLocation(),
           "this statement has more than " + Twine(max_depth) +
               " operators or levels of nesting; split it into several");
    return false;
  }
  return true;
}

}  // namespace galvan

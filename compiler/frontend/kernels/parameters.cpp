// Completes the reflection of a kernel's bound parameters with their types.
#include "frontend/kernels/kernel.h"

namespace galvan {
namespace {

// The tokens of the parameter or member whose name, or the place for one, is at `name`.
ArrayRef<Token> find_declaration(ArrayRef<Token> tokens, const Token* name) {
  const Token* begin = name;
  for (int depth = 0; begin > tokens.begin(); begin--) {
    const Token& before = begin[-1];
    if (before.isOneOf(tok::semi, tok::l_brace, tok::colon) || before.isAnnotation()) break;
    if (depth == 0 && before.is(tok::comma)) break;
    bool groups_name = before.is(tok::l_paren) && begin->isOneOf(tok::amp, tok::star);
    if (depth == 0 && before.is(tok::l_paren) && !groups_name) break;
    depth += before.isOneOf(tok::r_paren, tok::r_square, tok::greater) +
             2 * before.is(tok::greatergreater);
    depth -= !groups_name && before.isOneOf(tok::l_paren, tok::l_square, tok::less);
  }
  const Token* end = begin;
  for (int depth = 0; end < tokens.end(); end++) {
    if (end >= name && depth <= 0 && end->isOneOf(tok::comma, tok::r_paren, tok::semi, tok::equal))
      break;
    depth += end->isOneOf(tok::l_paren, tok::l_square) - end->isOneOf(tok::r_paren, tok::r_square);
  }
  return {begin, end};
}

// The type as it is written, after macros: "device const T*".
std::string spell_declared_type(Session& session, const DeclaratorDecl& declaration) {
  const SourceManager& sources = session.sema().SourceMgr;
  ArrayRef<Token> tokens = session.tokens.written;
  const Token* name = llvm::partition_point(tokens, [&](const Token& token) {
    return sources.isBeforeInTranslationUnit(token.getLocation(), declaration.getLocation());
  });
  if (name == tokens.end()) return spell(declaration.getType());
  std::string text;
  ArrayRef<Token> written = find_declaration(tokens, name);
  for (const Token* at = written.begin(); at < written.end(); at++) {
    if (at->is(tok::l_square) && at[1].is(tok::l_square)) {
      while (at + 2 < written.end() && !(at->is(tok::r_square) && at[1].is(tok::r_square))) at++;
      at++;
    } else if (at != name || !declaration.getIdentifier()) {
      if (!text.empty() && (at->hasLeadingSpace() || at->isAtStartOfLine())) text += ' ';
      text += session.sema().PP.getSpelling(*at);
    }
  }
  return text;
}

// An instance's parameters are spelled as in its template.
const DeclaratorDecl& find_written(const FunctionDecl& kernel, const DeclaratorDecl& declaration) {
  const auto* parameter = dyn_cast<ParmVarDecl>(&declaration);
  const FunctionDecl* pattern = kernel.getTemplateInstantiationPattern();
  if (!parameter || !pattern || pattern->getNumParams() != kernel.getNumParams())
    return declaration;
  return *pattern->getParamDecl(parameter->getFunctionScopeIndex());
}

}  // namespace

void describe_parameters(Kernel& kernel) {
  std::vector<const galvan_parameter_t*> parameters;
  for (const Input* input : kernel.signature.bound) {
    const DeclaratorDecl& written = find_written(*kernel.function, *input->declaration);
    input->bound->declared_type = keep(spell_declared_type(kernel.session, written));
    Sema& sema = kernel.session.sema();
    const galvan_type_t* resource = input->bound->space >= GALVAN_SPACE_TEXTURE
                                        ? reflect_resource(sema, input->bound_type)
                                        : nullptr;
    input->bound->type = resource ? resource : reflect_type(sema, input->bound_type);
    parameters.push_back(input->bound);
  }
  galvan_kernel_info_t& info = kernel.signature.info;
  info.parameter_count = parameters.size();
  info.parameters = keep(parameters);
  info.features = kernel.reach.features | features_of_reflected_types();
}

}  // namespace galvan

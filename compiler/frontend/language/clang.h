// Clang's headers, and what the front end's files share about MSL's types in its AST.
#ifndef GALVAN_COMPILER_FRONTEND_LANGUAGE_CLANG_H
#define GALVAN_COMPILER_FRONTEND_LANGUAGE_CLANG_H

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Initialization.h>
#include <clang/Sema/Sema.h>

#include "galvan/library.h"

namespace galvan {

using namespace clang;

// MSL's address spaces are OpenCL's, because Clang parses those wherever a qualifier can stand.
// `thread` is the absence of one. In `any` are a class's implicit copy operations, and Metal 4.1's
// methods that name no space.
namespace space {
constexpr LangAS thread = LangAS::Default;
constexpr LangAS device = LangAS::opencl_global;
constexpr LangAS constant = LangAS::opencl_constant;
constexpr LangAS threadgroup = LangAS::opencl_local;
constexpr LangAS any = LangAS::opencl_generic;

// Spaces that a kernel's file can name, and that no kernel here can use.
constexpr unsigned first_foreign = 5;
constexpr const char* foreign[] = {"threadgroup_imageblock", "ray_data", "object_data"};
}  // namespace space

// Null unless `type` is a vector that no template parameter affects.
const ExtVectorType* as_vector(QualType type);

// Null unless `type` is an instance of the standard library's class template `name`.
const ClassTemplateSpecializationDecl* as_library_class(QualType type, StringRef name);

// The vector that a packed vector holds, or a null type for any other.
QualType unpacked_type(QualType type);

// Metal's attributes reach the AST as annotations. Returns the last with this name, or null.
const AnnotateAttr* find_attribute(const Decl* decl, StringRef name);

// Never the default, which is 3.2 here.
galvan_std_t language_version();

bool is_in_library(const SourceManager& sources, SourceLocation location);

// Whether the place comes from an `assert`, or from its condition.
bool is_in_assertion(const SourceManager& sources, SourceLocation location);

// The type in MSL's words.
std::string spell(QualType type);

// Rewrites Clang's names for address spaces and vectors.
std::string in_metal_words(StringRef text);

// An error of our own. During deduction it is a substitution failure, like Clang's.
void refuse(Sema& sema, SourceLocation location, const Twine& message);

// An error for valid MSL that only Apple's compiler supports.
void report_unsupported(Sema& sema, SourceLocation location, const Twine& message);

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_LANGUAGE_CLANG_H

// MSL's types and attributes as they appear in Clang's AST, and their names in messages.
#include <llvm/Support/Regex.h>

#include "frontend/language/clang.h"
#include "frontend/language/sources.h"

namespace galvan {

const ExtVectorType* as_vector(QualType type) {
  return type.isNull() || type->isDependentType() ? nullptr : type->getAs<ExtVectorType>();
}

const ClassTemplateSpecializationDecl* as_library_class(QualType type, StringRef name) {
  if (type.isNull() || !type->isRecordType()) return nullptr;
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!instance || instance->getName() != name) return nullptr;
  const ClassTemplateDecl* pattern = instance->getSpecializedTemplate();
  return is_in_library(pattern->getASTContext().getSourceManager(), pattern->getLocation())
             ? instance
             : nullptr;
}

QualType unpacked_type(QualType type) {
  const ClassTemplateSpecializationDecl* packed = as_library_class(type, "packed_vec");
  if (!packed) return {};
  const TemplateArgumentList& arguments = packed->getTemplateArgs();
  QualType element = arguments[0].getAsType();
  if (!element->isBuiltinType()) return {};
  return packed->getASTContext().getExtVectorType(element.getUnqualifiedType(),
                                                  arguments[1].getAsIntegral().getZExtValue());
}

const AnnotateAttr* find_attribute(const Decl* decl, StringRef name) {
  const AnnotateAttr* found = nullptr;
  for (const AnnotateAttr* attribute : decl->specific_attrs<AnnotateAttr>()) {
    if (attribute->getAnnotation() == name) found = attribute;
  }
  return found;
}

bool is_in_library(const SourceManager& sources, SourceLocation location) {
  if (location.isInvalid() || sources.isLoadedSourceLocation(location)) return true;
  return sources.getFilename(sources.getExpansionLoc(location)).starts_with(GV_LIBRARY_FOLDER);
}

std::string in_metal_words(StringRef text) {
  static const std::pair<const char*, const char*> rewrites[] = {
      {" \\(vector of [0-9]+ '[^']*' values\\)", ""},
      {"unsigned (char|short|int|long) __attribute__\\(\\(ext", "u\\1 __attribute__((ext"},
      {"__bf16", "bfloat"},
      {"__tensors::", ""},
      {"__mpp::", "mpp::"},
      {"__fp16", "half"},
      {" __attribute__\\(\\(ext_vector_type\\(([0-9]+)\\)\\)\\)", "\\1"},
      {" \\(aka '[^']*ext_vector_type[^']*'\\)", ""},
      {"([A-Za-z_0-9]+) __attribute__\\(\\(ext_vector_type\\(([^()]*)\\)\\)\\)", "vec<\\1, \\2>"},
      {"vec<unsigned (char|short|int|long), ", "vec<u\\1, "},
      {"(metal::)?(packed_)vec<(bool|u?char|u?short|u?int|u?long|half|b?float), ([234])>",
       "\\2\\3\\4"},
      {"(metal::)?vec<(bool|u?char|u?short|u?int|u?long|half|b?float), ([234])>", "\\2\\3"},
      {"const __constant|__constant", "constant"},
      {"__global", "device"},
      {"__local", "threadgroup"},
      {"__private", "thread"},
      {"__generic ?", ""},
      {"__attribute__\\(\\(address_space\\(5\\)\\)\\)", space::foreign[0]},
      {"__attribute__\\(\\(address_space\\(6\\)\\)\\)", space::foreign[1]},
      {"__attribute__\\(\\(address_space\\(7\\)\\)\\)", space::foreign[2]},
      {"(generic|default) address space", "address space 'thread'"},
      {" due to requirement '[^']*__galvan[^']*'", ""},
      {"'[^']*__galvan[^']*' \\(aka ('[^']*')\\)", "\\1"},
      {"__galvan::", ""},
      {"__builtin_bit_cast", "as_type"},
      {"('[^']*') \\(aka \\1\\)", "\\1"},
  };
  std::string result = text.str();
  for (auto [pattern, replacement] : rewrites) {
    llvm::Regex regex(pattern);
    while (regex.match(result)) result = regex.sub(replacement, result);
  }
  return result;
}

std::string spell(QualType type) {
  PrintingPolicy policy{LangOptions()};
  policy.adjustForCPlusPlus();
  policy.AnonymousTagLocations = false;
  return in_metal_words(type.getAsString(policy));
}

}  // namespace galvan

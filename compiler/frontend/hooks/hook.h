// Hooks: functions that the linker puts in the place of Clang's own.
//
// They exist only where no interface of Clang gives Apple's meaning. A hook names its function by
// its symbol, and takes `this` as its first parameter. If another release of Clang changes the
// symbol, the link fails. tools/redirect.c makes sure that every call arrives.
//
// Clang builds a template's body again for each instance, and so runs the hooks over what they
// built the first time. A hook must give the same result then.
#ifndef GALVAN_COMPILER_FRONTEND_HOOKS_HOOK_H
#define GALVAN_COMPILER_FRONTEND_HOOKS_HOOK_H

#include <llvm/ADT/ScopeExit.h>

#include "frontend/language/clang.h"

// Starts the definition of a function that is called in the place of `symbol`.
#define GV_REPLACE(result, name, symbol, ...)     \
  result name(__VA_ARGS__) asm("__wrap_" symbol); \
  result name(__VA_ARGS__)

// The same, where `clang_NAME` calls the original.
#define GV_HOOK(result, name, symbol, ...)                \
  result clang_##name(__VA_ARGS__) asm("__real_" symbol); \
  GV_REPLACE(result, name, symbol, __VA_ARGS__)

// Turns on one of Clang's languages until the end of the block, to borrow a rule of it.
#define GV_BORROW_LANGUAGE(context, option)                                         \
  auto& borrowed_options = const_cast<LangOptions&>((context).getLangOpts());       \
  auto restore_options = llvm::scope_exit(                                          \
      [&, was = bool(borrowed_options.option)] { borrowed_options.option = was; }); \
  borrowed_options.option = true

namespace galvan {

inline bool is_narrow_float(QualType type) { return type->isHalfType() || type->isBFloat16Type(); }

// Converts a number as a cast does, from and to any of MSL's scalar types.
Expr* convert_scalar(Sema& sema, Expr* value, QualType type);

// The value of a packed vector as a vector. Any other expression is returned as it is.
Expr* unpack(Sema& sema, Expr* value);

// Whether a function that names no address space is a method for objects in all of them.
bool takes_any_object(Sema& sema, Declarator& declarator);

// Whether Metal forbids this conversion without a cast, though C++ allows it.
bool needs_cast(QualType from, QualType to);

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_HOOKS_HOOK_H

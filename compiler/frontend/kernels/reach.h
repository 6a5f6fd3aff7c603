// Everything that a function uses, directly or not. Templates are instantiated as they are reached.
#ifndef GALVAN_COMPILER_FRONTEND_KERNELS_REACH_H
#define GALVAN_COMPILER_FRONTEND_KERNELS_REACH_H

#include <llvm/ADT/SetVector.h>

#include "frontend/language/session.h"

namespace galvan {

class Reach {
 public:
  explicit Reach(Sema& sema) : sema_(sema) {}

  // `use` is the place in the user's source that needs it.
  void add(Decl* declaration, SourceLocation use);

  // Definitions. A variable comes after those that its initializer reads.
  std::vector<FunctionDecl*> functions;
  std::vector<VarDecl*> variables;
  llvm::SetVector<Decl*> declarations;  // All of those, with parameters, classes and members.
  galvan_features_t features = 0;
  bool has_errors = false;  // Clang gave up on a part of it, and has said why.
  // What Apple's compiler takes, and a kernel here cannot use.
  std::vector<Remark> unsupported;
  struct Undefined {
    SourceLocation use;
    DeclaratorDecl* declaration;
  };
  std::vector<Undefined> undefined;

 private:
  void add_function(FunctionDecl* function, SourceLocation use);
  void add_variable(VarDecl* variable, SourceLocation use);
  void add_record(CXXRecordDecl* record, SourceLocation use);
  void add_type(QualType type, SourceLocation use);
  void add_statement(Stmt* statement, SourceLocation use);
  void add_references(Stmt* statement, SourceLocation use);
  void read_marks(const Decl* declaration, SourceLocation use);
  SourceLocation nearer(SourceLocation location, SourceLocation use) const;

  Sema& sema_;
  llvm::DenseSet<const Type*> types_;
  unsigned instance_depth_ = 0;
  bool is_too_deep_ = false;
};

// rules.cpp: Metal's rules that Clang does not apply. They report what breaks them.
void check_variable(Sema& sema, const VarDecl& variable);
void check_function(Sema& sema, const FunctionDecl& function);
void check_statement(Sema& sema, const Stmt& statement);

// problems.cpp: drops the problems that lie in declarations which `reach` does not need.
void keep_concerning(Session& session, const Reach& reach, size_t parsed_problem_count);

// problems.cpp: drops the problems in functions that use what only Apple's compiler supports, whose
// library is not all declared here.
void drop_foreign(Session& session);

}  // namespace galvan

#endif  // GALVAN_COMPILER_FRONTEND_KERNELS_REACH_H

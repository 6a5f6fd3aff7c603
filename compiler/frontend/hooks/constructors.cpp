// Constructors and casts of vectors, casts between `half` and `bfloat`, and the construction of a
// `constant` object.
//
//   float4(v.xy, 0, 1)  ->  a list of the pieces        int4(f)  ->  each element converted
//
// Clang first plans an initialization and then performs it. It plans these from a stand-in of the
// right type, and performs them from the value that is built here.
#include "frontend/hooks/hook.h"

namespace galvan {
namespace {

struct Pieces {
  MultiExprArg values;
  bool is_list;
};

Pieces find_pieces(MultiExprArg arguments) {
  auto* list = arguments.size() == 1 ? dyn_cast<InitListExpr>(arguments[0]) : nullptr;
  if (!list) return {arguments, false};
  return {MultiExprArg(list->getInits(), list->getNumInits()), true};
}

// A packed vector is constructed from the vector that it holds.
QualType find_value_type(QualType type) {
  QualType vector = unpacked_type(type);
  return vector.isNull() ? type.getUnqualifiedType() : vector;
}

bool is_vector_like(QualType type) { return as_vector(find_value_type(type)); }

// Whether this file builds the value.
bool is_ours(Sema& sema, QualType target, const InitializationKind& kind, MultiExprArg arguments) {
  if (target.isNull() || arguments.empty() || target->isDependentType()) return false;
  auto [pieces, is_list] = find_pieces(arguments);
  if (pieces.empty() || Expr::hasAnyTypeDependentArguments(pieces)) return false;
  QualType from = pieces[0]->getType();
  bool is_copy = !is_list && kind.getKind() == InitializationKind::IK_Copy;
  if (!is_vector_like(target)) {
    return !is_copy && pieces.size() == 1 &&
           ((from->isHalfType() && target->isBFloat16Type()) ||
            (from->isBFloat16Type() && target->isHalfType()));
  }
  if (pieces.size() > 1) return true;
  if (sema.Context.hasSameUnqualifiedType(from, target)) return false;
  if (is_vector_like(from)) {
    return !is_copy && !(as_vector(from) &&
                         sema.Context.hasSameType(find_value_type(from), find_value_type(target)));
  }
  return from->isArithmeticType() || (!is_copy && from->isEnumeralType());
}

// Null after an error.
Expr* convert_piece(Sema& sema, Expr* piece, QualType element) {
  piece = unpack(sema, piece);
  QualType type = piece->getType();
  if (type->isArithmeticType()) return convert_scalar(sema, piece, element);
  const ExtVectorType* vector = as_vector(type);
  if (vector && sema.Context.hasSameType(vector->getElementType(), element)) {
    return sema.DefaultLvalueConversion(piece).get();
  }
  return sema.PerformCopyInitialization(InitializedEntity::InitializeTemporary(element), {}, piece)
      .get();
}

Expr* join_pieces(Sema& sema, QualType type, Pieces pieces) {
  const ExtVectorType* vector = as_vector(type);
  SourceLocation location = pieces.values.front()->getBeginLoc();
  SmallVector<Expr*, 4> converted;
  unsigned count = 0;
  for (Expr* piece : pieces.values) {
    const ExtVectorType* part = as_vector(find_value_type(piece->getType()));
    if (part && !sema.Context.hasSameType(part->getElementType(), vector->getElementType())) {
      refuse(sema, piece->getBeginLoc(),
             "no constructor of '" + spell(type) + "' takes a '" +
                 spell(piece->getType().getUnqualifiedType()) + "' as a part; convert it first");
      return nullptr;
    }
    converted.push_back(convert_piece(sema, piece, vector->getElementType()));
    if (!converted.back()) return nullptr;
    count += part ? part->getNumElements() : 1;
  }
  // The scalar of float4(xy, s) converts to a float2, for the one constructor that is then viable.
  if (!pieces.is_list && converted.size() == 2 && count == 3 && vector->getNumElements() == 4) {
    bool is_first = as_vector(converted[1]->getType());
    Expr*& scalar = converted[!is_first];
    scalar = sema.ImpCastExprToType(scalar, converted[is_first]->getType(), CK_VectorSplat).get();
    count++;
  }
  if (count > vector->getNumElements() || (count < vector->getNumElements() && !pieces.is_list)) {
    refuse(sema, location,
           "'" + spell(type) + "' needs " + Twine(vector->getNumElements()) +
               " components, and has " + Twine(count) + " here");
    return nullptr;
  }
  auto* list = new (sema.Context)
      InitListExpr(sema.Context, location, converted, pieces.values.back()->getEndLoc());
  list->setType(type);
  return list;
}

Expr* convert_elements(Sema& sema, QualType type, Expr* vector) {
  SourceLocation location = vector->getBeginLoc();
  ExprResult value = sema.DefaultLvalueConversion(vector);
  if (value.isInvalid() || sema.Context.hasSameUnqualifiedType(vector->getType(), type)) {
    return value.get();
  }
  const ExtVectorType* from = as_vector(vector->getType());
  QualType element = as_vector(type)->getElementType();
  if (is_narrow_float(from->getElementType()) && is_narrow_float(element)) {
    QualType floats = sema.Context.getExtVectorType(sema.Context.FloatTy, from->getNumElements());
    value = convert_elements(sema, floats, value.get());
  }
  return sema
      .ConvertVectorExpr(value.get(), sema.Context.getTrivialTypeSourceInfo(type, location),
                         location, vector->getEndLoc())
      .get();
}

// Null after an error.
Expr* build_value(Sema& sema, QualType type, Pieces pieces) {
  const ExtVectorType* vector = as_vector(type);
  if (!vector) return convert_scalar(sema, pieces.values[0], type);
  if (pieces.values.size() > 1) return join_pieces(sema, type, pieces);
  Expr* only = unpack(sema, pieces.values[0]);
  const ExtVectorType* from = as_vector(only->getType());
  if (from && from->getNumElements() == vector->getNumElements()) {
    return convert_elements(sema, type, only);
  }
  if (from || pieces.is_list) return join_pieces(sema, type, pieces);
  if (!only->getType()->isScalarType()) return nullptr;  // It could not be unpacked.
  Expr* element = convert_scalar(sema, only, vector->getElementType());
  return sema.ImpCastExprToType(element, type, CK_VectorSplat).get();
}

InitializationKind kind_for_value(const InitializationKind& kind) {
  return InitializationKind::CreateCopy(kind.getLocation(), kind.getLocation());
}

// A `constant` or `threadgroup` object is made as a `thread` one, unless it has a constructor for
// its own space.
InitializedEntity find_entity(Sema& sema, const InitializedEntity& entity) {
  QualType type = entity.getType();
  const CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  if (!record || !type.hasAddressSpace() || !sema.isCompleteType({}, type)) return entity;
  for (const NamedDecl* candidate : sema.LookupConstructors(const_cast<CXXRecordDecl*>(record))) {
    const auto* constructor = dyn_cast_or_null<CXXMethodDecl>(candidate->getAsFunction());
    if (constructor &&
        constructor->getMethodQualifiers().getAddressSpace() == type.getAddressSpace()) {
      return entity;
    }
  }
  return InitializedEntity::InitializeResult({}, sema.Context.removeAddrSpaceQualType(type));
}

}  // namespace

GV_HOOK(void, plan_initialization,
        "_ZN5clang22InitializationSequence14InitializeFromERNS_4SemaERKNS_17InitializedEntityERKNS_"
        "18InitializationKindEN4llvm15MutableArrayRefIPNS_4ExprEEEbb",
        InitializationSequence& plan, Sema& sema, const InitializedEntity& entity,
        const InitializationKind& kind, MultiExprArg arguments, bool is_in_list,
        bool refuses_unavailable) {
  if (!is_ours(sema, entity.getType(), kind, arguments)) {
    return clang_plan_initialization(plan, sema, find_entity(sema, entity), kind, arguments,
                                     is_in_list, refuses_unavailable);
  }
  Expr* stand_in = new (sema.Context)
      OpaqueValueExpr(kind.getLocation(), find_value_type(entity.getType()), VK_PRValue);
  clang_plan_initialization(plan, sema, find_entity(sema, entity), kind_for_value(kind), stand_in,
                            false, refuses_unavailable);
}

GV_HOOK(ExprResult, perform_initialization,
        "_ZN5clang22InitializationSequence7PerformERNS_4SemaERKNS_17InitializedEntityERKNS_"
        "18InitializationKindEN4llvm15MutableArrayRefIPNS_4ExprEEEPNS_8QualTypeE",
        InitializationSequence& plan, Sema& sema, const InitializedEntity& entity,
        const InitializationKind& kind, MultiExprArg arguments, QualType* out_type) {
  // Clang completes only an array's type, and would take the space from any other.
  if (!entity.getType().isNull() && entity.getType()->isRecordType()) out_type = nullptr;
  if (!is_ours(sema, entity.getType(), kind, arguments)) {
    return clang_perform_initialization(plan, sema, find_entity(sema, entity), kind, arguments,
                                        out_type);
  }
  Expr* value = build_value(sema, find_value_type(entity.getType()), find_pieces(arguments));
  if (!value) return ExprError();
  return clang_perform_initialization(plan, sema, find_entity(sema, entity), kind_for_value(kind),
                                      value, out_type);
}

// Overload resolution takes a list in braces for a parameter only if that is an aggregate.
GV_HOOK(bool, is_aggregate, "_ZNK5clang4Type15isAggregateTypeEv", const Type* type) {
  return type->isExtVectorType() || clang_is_aggregate(type);
}

}  // namespace galvan

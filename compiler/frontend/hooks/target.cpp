// The machine that Clang compiles for: Metal's sizes and address spaces, and no processor.
#include <clang/Basic/TargetInfo.h>

#include "frontend/hooks/hook.h"
#include "ir/kernel.h"

namespace galvan {
namespace {

class MetalTarget final : public TargetInfo {
 public:
  explicit MetalTarget(const llvm::Triple& triple) : TargetInfo(triple) {
    PointerWidth = PointerAlign = LongWidth = LongAlign = 64;
    SizeType = UnsignedLong;
    PtrDiffType = IntPtrType = IntMaxType = Int64Type = SignedLong;
    HasFastHalfType = HalfArgsAndReturns = HasBFloat16 = HasFullBFloat16 = true;
    BFloat16Width = BFloat16Align = 16;
    BFloat16Format = &llvm::APFloat::BFloat();
    MaxAtomicInlineWidth = MaxAtomicPromoteWidth = 64;
    TLSSupported = false;
    spaces_[static_cast<unsigned>(space::device)] = GV_IR_DEVICE;
    spaces_[static_cast<unsigned>(space::constant)] = GV_IR_CONSTANT;
    spaces_[static_cast<unsigned>(space::threadgroup)] = GV_IR_THREADGROUP;
    AddrSpaceMap = &spaces_;
    TheCXXABI.set(TargetCXXABI::GenericItanium);
    resetDataLayout("e-i64:64-n8:16:32:64");
  }

  bool isAddressSpaceSupersetOf(LangAS outer, LangAS inner) const override {
    return outer == inner || outer == space::any;
  }
  bool useFP16ConversionIntrinsics() const override { return false; }
  bool hasInt128Type() const override { return false; }

  void getTargetDefines(const LangOptions&, MacroBuilder&) const override {}
  llvm::SmallVector<Builtin::InfosShard> getTargetBuiltins() const override { return {}; }
  BuiltinVaListKind getBuiltinVaListKind() const override { return VoidPtrBuiltinVaList; }
  bool validateAsmConstraint(const char*&, ConstraintInfo&) const override { return false; }
  std::string_view getClobbers() const override { return ""; }

 private:
  ArrayRef<const char*> getGCCRegNames() const override { return {}; }
  ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

  unsigned spaces_[static_cast<unsigned>(LangAS::FirstTargetAddressSpace)] = {};
};

}  // namespace

GV_REPLACE(std::unique_ptr<TargetInfo>, allocate_target,
           "_ZN5clang7targets14AllocateTargetERKN4llvm6TripleERKNS_13TargetOptionsE",
           const llvm::Triple& triple, const TargetOptions&) {
  return std::make_unique<MetalTarget>(triple);
}

}  // namespace galvan

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

#include "llvm/bridge.h"

bool gv_llvm_has_features(LLVMTargetMachineRef machine, const char* features) {
  return reinterpret_cast<llvm::TargetMachine*>(machine)->getMCSubtargetInfo()->checkFeatures(
      features);
}

#include "ir/debug.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"

enum { BLOCK_PARENT = 1 };

bool gv_ir_declares(LLVMDbgRecordRef record) {
  return LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare;
}

LLVMMetadataRef gv_ir_global_metadata(LLVMValueRef global, const char* kind) {
  LLVMMetadataRef found = NULL;
  size_t count;
  LLVMValueMetadataEntry* entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned i = 0; i < count; i++) {
    if (LLVMValueMetadataEntriesGetKind(entries, i) != gv_ir_metadata_kind(global, kind)) continue;
    found = LLVMValueMetadataEntriesGetMetadata(entries, i);
  }
  LLVMDisposeValueMetadataEntries(entries);
  return found;
}

LLVMMetadataRef gv_ir_subprogram(LLVMValueRef function, LLVMMetadataRef scope) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  while (LLVMGetMetadataKind(scope) == LLVMDILexicalBlockMetadataKind ||
         LLVMGetMetadataKind(scope) == LLVMDILexicalBlockFileMetadataKind) {
    scope = LLVMValueAsMetadata(LLVMGetOperand(LLVMMetadataAsValue(context, scope), BLOCK_PARENT));
  }
  return scope;
}

// lower-texture-units: asks the texture units, through the objects that the driver made.
//
//   metal.texture_unit(%object, %x, %y)  ->  tex.2d.v4.f32.f32
//
// Only a texture that the kernel cannot write is read so, and then the answer is a pure function.
#include "cuda/machine.h"

void gv_cuda_lower_texture_units(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (call, gv_ir_calls(ir->module, "metal.texture_unit")) {
    gv_ir_before(ir, call);
    LLVMValueRef answer =
        gv_cuda_ptx(ir, "tex.2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6}];", "=f,=f,=f,=f,l,f,f",
                    GV_CUDA_PURE, gv_cuda_tuple(ir->f32, 4), gv_ir_operands(call));
    LLVMValueRef color = LLVMGetPoison(LLVMTypeOf(call));
    for (unsigned i = 0; i < 4; i++) {
      color =
          LLVMBuildInsertElement(ir->b, color, gv_cuda_member(ir, answer, i), gv_ir_i32(ir, i), "");
    }
    gv_ir_replace(call, color);
  }
}

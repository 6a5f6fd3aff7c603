"""PyTorch's `compile_shader` and MLX's `metal_kernel`, with those libraries' rules."""

"""The ways to run a workload: Galvan, and each peer. An output starts as all one bits."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import galvan
from bench.images import GROUP, Filter
from bench.measure import Runner
from bench.workloads import Array, Workload, poisoned

FOLDER = Path(__file__).parent


class Galvan:
    def __init__(self, uri: str, metal: Path = FOLDER / "kernels.metal") -> None:
        self.library = galvan.compile(metal, device=uri)

    def prepare(self, name: str, work: Workload) -> Runner:
        device, kernel = self.library.device, self.library[name]
        arrays = [galvan.asarray(x, device=device) for x in (*work.inputs, poisoned(work.expected))]
        scalars = [scalar.item() for scalar in work.scalars]
        return Runner(
            lambda: kernel(*arrays, *scalars, groups=work.groups, group_size=work.group_size),
            device.synchronize,
            arrays[-1].numpy,
        )

    def prepare_filter(self, work: Filter) -> Runner:
        device, kernel = self.library.device, self.library[work.kernel]
        source, out = (galvan.Texture(x, device=device) for x in (work.source, work.blank()))
        numbers = galvan.asarray(work.numbers, device=device)
        return Runner(lambda: kernel(source, out, numbers), device.synchronize, out.numpy)


class Cuda:
    name = "CUDA"

    def __init__(self) -> None:
        import cupy

        self.cupy: Any = cupy
        self.version = "NVRTC {}.{}".format(*cupy.cuda.nvrtc.getVersion())
        source = (FOLDER / "kernels.cu").read_text()
        self.module = cupy.RawModule(code=source, options=("--use_fast_math",))

    def prepare(self, name: str, work: Workload) -> Runner:
        arrays = [self.cupy.asarray(x) for x in (*work.inputs, poisoned(work.expected))]
        kernel = self.module.get_function(name)
        return Runner(
            lambda: kernel(work.groups, work.group_size, (*arrays, *work.scalars)),
            self.cupy.cuda.Device().synchronize,
            arrays[-1].get,
        )

    def prepare_filter(self, work: Filter, has_arrays: bool) -> Runner:
        """On CUDA's own arrays and a surface, or else on plain rows."""
        cupy, bits = self.cupy, 8 * work.source.itemsize
        texture, runtime = cupy.cuda.texture, cupy.cuda.runtime
        kind = (
            runtime.cudaChannelFormatKindFloat
            if bits > 8
            else runtime.cudaChannelFormatKindUnsigned
        )
        channels = texture.ChannelFormatDescriptor(bits, bits, bits, bits, kind)
        (height, width, _), result = work.source.shape, work.blank()
        rows, out = cupy.asarray(work.source), cupy.asarray(result)
        if has_arrays:
            source = texture.CUDAarray(channels, width, height)
            source.copy_from(rows.reshape(height, -1))
            memory = texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=source)
            target = texture.CUDAarray(channels, *work.size, 0, runtime.cudaArraySurfaceLoadStore)
            out = texture.SurfaceObject(
                texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=target)
            )
        else:
            shape = {"width": width, "height": height, "pitchInBytes": rows.strides[0]}
            memory = texture.ResourceDescriptor(
                runtime.cudaResourceTypePitch2D, arr=rows, chDesc=channels, **shape
            )
        mode = runtime.cudaReadModeElementType if bits > 8 else runtime.cudaReadModeNormalizedFloat
        clamp = (runtime.cudaAddressModeClamp,) * 2
        ways = (
            texture.TextureDescriptor(clamp, runtime.cudaFilterModePoint, mode),
            texture.TextureDescriptor(
                clamp, runtime.cudaFilterModeLinear, mode, normalizedCoords=1
            ),
        )
        objects = [texture.TextureObject(memory, way) for way in ways]
        texel = {8: "uchar4", 16: "ushort4", 32: "float4"}[bits]
        options = "--use_fast_math", f"-DTEXEL={texel}", f"-DIS_SURFACE={has_arrays:d}"
        kernel = cupy.RawKernel((FOLDER / "images.cu").read_text(), work.kernel, options)
        arguments = *objects, out, cupy.asarray(work.numbers), *map(cupy.int32, work.size)
        groups = tuple(side // group for side, group in zip(work.size, GROUP, strict=True))

        def read() -> Array:
            if not has_arrays:
                return out.get(out=result)  # type: ignore[no-any-return]
            target.copy_to(result.reshape(len(result), -1))
            return result

        return Runner(
            lambda: kernel(groups, GROUP, arguments), cupy.cuda.Device().synchronize, read
        )


class Torch:
    """PyTorch's own GPU operations, which for a product are cuBLAS's."""

    def __init__(self) -> None:
        import torch

        if not torch.cuda.is_available():
            raise ImportError("this PyTorch has no CUDA")
        self.torch: Any = torch
        self.version = f"PyTorch {torch.__version__}"

    def prepare(self, name: str, work: Workload) -> Runner:
        torch = self.torch
        x, *rest = (torch.from_numpy(x).cuda() for x in work.inputs)
        operations: dict[str, Callable[[], Any]] = {
            "softmax": lambda: torch.softmax(x, -1),
            "rms_norm": lambda: torch.rms_norm(x, x.shape[-1:], rest[0], 1e-5),
            "matmul_half": lambda: torch.mm(x, rest[0], out_dtype=torch.float32),
        }
        launch = operations[name]
        return Runner(launch, torch.cuda.synchronize, lambda: launch().cpu().numpy())

    def copy(self, work: Workload) -> Runner:
        """A copy that moves as many bytes as the workload reads and writes."""
        size = sum(x.nbytes for x in (*work.inputs, work.expected)) // 2
        source = self.torch.rand(size // 4, device="cuda")
        target = self.torch.empty_like(source)
        return Runner(lambda: target.copy_(source), self.torch.cuda.synchronize, target.cpu)

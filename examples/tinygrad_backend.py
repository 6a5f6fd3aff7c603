"""A tinygrad backend that runs the output of tinygrad's Metal renderer on any Galvan device.

    import tinygrad_backend
    x = tinygrad.Tensor([1, 2, 3], device="GALVAN")     # or run with DEV=GALVAN

GALVAN_DEVICE chooses the device. It is written for tinygrad 0.14.
"""

import re
import sys
import time

import numpy as np
from tinygrad.codegen.opt import tc
from tinygrad.device import Allocator, BufferSpec, Compiled, Program, TinyELF
from tinygrad.helpers import Target
from tinygrad.renderer.cstyle import CStyleLanguage, MetalRenderer

import galvan

Size = tuple[int, int, int]
BUFFER_PARAMETER = re.compile(r"[(,] ?device [\w ]+\* (\w+)")


class GalvanRenderer(MetalRenderer):  # type: ignore[misc]
    def __init__(self, target: Target) -> None:
        # MetalRenderer's own constructor loads Apple's compiler. The default one keeps the text.
        CStyleLanguage.__init__(self, target)
        self.tensor_cores = tc.metal


class GalvanProgram(Program):  # type: ignore[misc]
    def __init__(self, device: "GalvanDevice", program: TinyELF) -> None:
        library = galvan.compile(program.lib, device=device.galvan, math="safe")
        self.kernel = library[program.name]
        source = program.lib.decode()
        self.dtypes = [self.kernel.dtype(name) for name in BUFFER_PARAMETER.findall(source)]
        device.sources.add(source)

    def __call__(
        self,
        *buffers: galvan.Array,
        global_size: Size = (1, 1, 1),
        local_size: Size = (1, 1, 1),
        vals: tuple[int, ...] = (),
        wait: bool = False,
        **_: object,
    ) -> float | None:
        arrays = [buffer.view(dtype) for buffer, dtype in zip(buffers, self.dtypes, strict=True)]
        if wait:
            self.kernel.device.synchronize()
        start = time.perf_counter()
        self.kernel(*arrays, *vals, groups=global_size, group_size=local_size)
        if not wait:
            return None
        self.kernel.device.synchronize()
        return time.perf_counter() - start


class GalvanAllocator(Allocator):  # type: ignore[misc]
    """Buffers are arrays of bytes. Galvan caches their memory, so tinygrad need not."""

    def _alloc(self, size: int, options: BufferSpec) -> galvan.Array:
        return galvan.empty(size, np.uint8, device=self.dev.galvan)

    def _copyin(self, target: galvan.Array, source: memoryview) -> None:
        target[...] = np.frombuffer(source, np.uint8)

    def _copyout(self, target: memoryview, source: galvan.Array) -> None:
        np.frombuffer(target, np.uint8)[:] = source.numpy()

    def _offset(self, buffer: galvan.Array, size: int, offset: int) -> galvan.Array:
        return buffer[offset : offset + size]


class GalvanDevice(Compiled):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        self.galvan = galvan.Device()
        self.sources: set[str] = set()  # Of every kernel so far.
        # Apple9 has bfloat and simdgroup_matrix, as the cpu and cuda devices do.
        super().__init__(
            name, GalvanAllocator(self), [GalvanRenderer], GalvanProgram, arch="Apple9"
        )

    def synchronize(self) -> None:
        self.galvan.synchronize()


# tinygrad finds the device GALVAN by importing this name.
sys.modules["tinygrad.runtime.ops_galvan"] = sys.modules[__name__]

"""Runs Galvan beside each peer that this machine has: python -m bench [--device URI] [KERNEL]..."""

import argparse
import dataclasses
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import galvan
from bench import everyday, held_out, images, opencl, report, runners, workloads
from bench.measure import Row, Timed, compare
from bench.workloads import Data, Maker, Workload

BUILD = Path(os.environ.get("GALVAN_BUILD", "build"))
SKIPPED = 77
KERNELS, EVERYDAY = runners.FOLDER / "kernels.metal", runners.FOLDER / "everyday.metal"
HELD_OUT, IMAGES = runners.FOLDER / "held_out.metal", runners.FOLDER / "images.metal"

# Each group's name, its source, its kernels, and whether its grids are small.
CPU_SETS = [
    ("Kernels for GPUs", KERNELS, workloads.MAKERS, False),
    ("Kernels of everyday code", EVERYDAY, everyday.MAKERS, False),
    ("Kernels of everyday code, on small grids", EVERYDAY, everyday.MAKERS, True),
    ("Kernels written after tuning", HELD_OUT, held_out.MAKERS, False),
    ("Kernels written after tuning, on small grids", HELD_OUT, held_out.MAKERS, True),
]

Peer = TypeVar("Peer")
Peers = dict[str, Callable[[], Timed]]


def find(peer: Callable[[], Peer]) -> Peer | None:
    try:
        return peer()
    except ImportError as error:
        print(f"skipped a peer: {error}", file=sys.stderr)
        return None


def checked(runner: Timed, work: Workload | images.Filter, who: str) -> Timed:
    runner.time(1)
    work.check(runner.result(), who)
    return runner


def against_fastest(
    group: str, name: str, work: Workload | images.Filter, ours: Timed, peers: Peers
) -> Iterator[Row]:
    theirs = {}
    for peer, prepare in peers.items():
        try:
            theirs[peer] = checked(prepare(), work, f"{peer}, on {name},")
        except (AssertionError, opencl.Refusal) as error:
            print(f"skipped a peer: {error}", file=sys.stderr)
    if theirs:
        seconds, *others = compare(ours, *theirs.values())
        peer_seconds, fastest = min(zip(others, theirs, strict=True))
        yield Row(group, name, fastest, seconds, peer_seconds)


class Benchmark:
    """What every device has. A GPU's and a CPU's add their peers."""

    def __init__(self, uri: str) -> None:
        self.device = galvan.Device(uri)
        self.hardware = self.device.name
        self.versions = [f"Galvan {galvan.__version__}"]
        self.environment = dict(os.environ)  # For the program that times the overheads.

    def ours(self, metal: Path, name: str, work: Workload, uri: str = "") -> Timed:
        print(f"{self.device.uri}: {name}", file=sys.stderr)
        runner = runners.Galvan(uri or self.device.uri, metal).prepare(name, work)
        return checked(runner, work, f"Galvan's {name}")

    def kernel_rows(self, is_wanted: Callable[[Maker], bool]) -> Iterator[Row]:
        raise NotImplementedError

    def filter_peers(self, work: images.Filter) -> Peers:
        raise NotImplementedError

    def filter_rows(self, names: list[str]) -> Iterator[Row]:
        for group, name, work in images.filters(names):
            print(f"{self.device.uri}: {name}", file=sys.stderr)
            runner = runners.Galvan(self.device.uri, IMAGES).prepare_filter(work)
            ours = checked(runner, work, f"Galvan's {name}")
            yield from against_fastest(group, name, work, ours, self.filter_peers(work))

    def overhead_rows(self, subject: str) -> Iterator[Row]:
        program = BUILD / "bench" / f"{subject}_overhead"
        if not program.exists():
            print(f"skipped the overheads: {program} was not built", file=sys.stderr)
            return
        done = subprocess.run(
            [program, self.device.uri],
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if done.returncode != SKIPPED:
            done.check_returncode()
        for line in done.stdout.splitlines():
            name, peer, ours, theirs = line.split("\t")
            yield Row("Overheads", name, peer, float(ours), float(theirs))

    def run(self, names: list[str]) -> report.Results:
        rows = list(self.kernel_rows(lambda maker: not names or maker.__name__ in names))
        rows += self.filter_rows(names)
        if not names or "overheads" in names:
            rows += self.overhead_rows(self.device.driver)
        if not names or "sdk" in names:
            rows += self.overhead_rows("sdk")
        return report.Results(self.hardware, self.versions, rows)


class OnGpu(Benchmark):
    def __init__(self, uri: str) -> None:
        super().__init__(uri)
        is_cuda = self.device.driver == "cuda"
        self.cuda = find(runners.Cuda) if is_cuda else None
        self.torch = find(runners.Torch) if is_cuda else None
        self.versions += [peer.version for peer in (self.cuda, self.torch) if peer]

    def filter_peers(self, work: images.Filter) -> Peers:
        if not self.cuda:
            return {}
        ways = {"CUDA, arrays": True, "CUDA, rows": False}
        return {name: partial(self.cuda.prepare_filter, work, way) for name, way in ways.items()}

    def peers(self, maker: Maker, work: Workload) -> Iterator[tuple[str, str, Timed]]:
        """The group, the peer's name and its checked runner, for each comparison of a kernel."""
        name = maker.__name__
        if self.cuda and maker is not workloads.matmul_half:
            yield "Kernels", "CUDA", checked(self.cuda.prepare(name, work), work, "CUDA")
        if self.torch and maker in (workloads.saxpy, workloads.softmax, workloads.rms_norm):
            yield "Bandwidth", "device copy", self.torch.copy(work)
        if self.torch and maker in (workloads.softmax, workloads.rms_norm, workloads.matmul_half):
            peer = "cuBLAS" if maker is workloads.matmul_half else "PyTorch"
            yield "Libraries", peer, checked(self.torch.prepare(name, work), work, peer)

    def kernel_rows(self, is_wanted: Callable[[Maker], bool]) -> Iterator[Row]:
        for maker in filter(is_wanted, (*workloads.MAKERS, workloads.matmul_half)):
            work = maker(Data(is_gpu=True))
            ours = self.ours(KERNELS, maker.__name__, work)
            for group, peer, theirs in self.peers(maker, work):
                yield Row(group, maker.__name__, peer, *compare(ours, theirs))


class OnCpu(Benchmark):
    def __init__(self, uri: str) -> None:
        super().__init__(uri)
        self.hardware += f", {os.cpu_count()} cores"
        found = (find(partial(opencl.OpenCL, name, BUILD / "peers")) for name in opencl.PEERS)
        self.peers = [peer for peer in found if peer]
        self.versions += dict.fromkeys(peer.version.replace("==", " ") for peer in self.peers)
        for peer in self.peers:
            if peer.name == "PoCL":
                self.environment |= peer.environment

    def filter_peers(self, work: images.Filter) -> Peers:
        return {peer.name: partial(peer.prepare_filter, work) for peer in self.peers}

    def kernel_rows(self, is_wanted: Callable[[Maker], bool]) -> Iterator[Row]:
        for group, metal, makers, is_small in CPU_SETS:
            for maker in filter(is_wanted, makers):
                work = maker(Data(is_gpu=False, is_small=is_small))
                name = maker.__name__
                peers: Peers = {
                    it.name: partial(it.prepare, metal, name, work) for it in self.peers
                }
                yield from against_fastest(group, name, work, self.ours(metal, name, work), peers)
        for maker in filter(is_wanted, (workloads.nbody, workloads.matmul)):
            name, work = maker.__name__, maker(Data(is_gpu=False))
            both = (self.ours(KERNELS, name, work, uri) for uri in ("", "cpu://?workers=1"))
            yield Row("Scaling", name, "one thread", *compare(*both))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="KERNEL", help='"images", "overheads" or "sdk"; all by default'
    )
    parser.add_argument("--device", action="append", help="every device by default")
    parser.add_argument("--output", type=Path, default=BUILD, help="the folder for DRIVER.json")
    arguments = parser.parse_args()
    for uri in arguments.device or galvan.devices():
        benchmark = OnCpu(uri) if galvan.Device(uri).driver == "cpu" else OnGpu(uri)
        results = benchmark.run(arguments.names)
        print(report.table(results))
        path = arguments.output / f"{benchmark.device.driver}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(dataclasses.asdict(results), indent=1) + "\n")
        print(f"Wrote {path}", file=sys.stderr)


if __name__ == "__main__":
    main()

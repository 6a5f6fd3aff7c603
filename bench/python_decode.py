"""Decoding at batch 1: examples/python/generate.py beside the transformers library, in one run.

python bench/python_decode.py [--device URI]

The weights are random, in the shapes of SmolLM2-135M, and stored as bfloat16 as that model's are.
Galvan computes in float32; transformers is timed in both types.
"""

import argparse
import runpy
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers

import galvan

EXAMPLE = Path(__file__).resolve().parents[1] / "examples/python/generate.py"
STEPS = 64
CONFIG = transformers.LlamaConfig(
    hidden_size=576,
    intermediate_size=1536,
    num_hidden_layers=30,
    num_attention_heads=9,
    num_key_value_heads=3,
    vocab_size=49152,
    tie_word_embeddings=True,
)


def milliseconds_per_token(decode: Callable[[], object]) -> float:
    times = []
    for _ in range(3):  # The first warms up.
        start = time.perf_counter()
        decode()
        times.append(time.perf_counter() - start)
    return min(times) / STEPS * 1e3


def eager(model: Any) -> Callable[[], None]:
    def decode() -> None:
        token, cache = torch.ones(1, 1, dtype=torch.long, device=model.device), None
        for _ in range(STEPS):
            result = model(token, past_key_values=cache, use_cache=True)
            token, cache = result.logits.argmax(-1), result.past_key_values
            token.item()

    return decode


def graphed(model: Any) -> Callable[[], None]:
    """One step, with a static cache and a prepared mask, captured as a CUDA graph."""
    token = torch.ones(1, 1, dtype=torch.long, device="cuda")
    position = torch.zeros(1, 1, dtype=torch.long, device="cuda")
    columns = torch.arange(STEPS, device="cuda").view(1, 1, 1, STEPS)
    cache = transformers.StaticCache(config=model.config, max_cache_len=STEPS)

    def step() -> None:
        mask = columns <= position
        result = model(token, attention_mask=mask, position_ids=position, past_key_values=cache)
        token.copy_(result.logits.argmax(-1))
        position.add_(1)

    step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()

    def decode() -> None:
        cache.reset()
        position.zero_()
        for _ in range(STEPS):
            graph.replay()
            token.item()

    decode.step = step  # type: ignore[attr-defined]  # The graph uses what `step` keeps alive.
    return decode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device")
    device = galvan.Device(parser.parse_args().device)
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    with torch.device({"metal": "mps"}.get(device.driver, device.driver)):
        reference = transformers.LlamaForCausalLM(CONFIG).eval().to(torch.bfloat16)
    with tempfile.TemporaryDirectory() as folder:
        reference.save_pretrained(folder)
        model = runpy.run_path(str(EXAMPLE))["Model"](Path(folder), device, STEPS + 1)

    ours = milliseconds_per_token(lambda: list(model.generate([1])))
    print(f"{'galvan on ' + device.name:52}{ours:8.3f} ms per token", flush=True)
    for dtype in torch.float32, torch.bfloat16:
        for mode in [eager, graphed] if device.driver == "cuda" else [eager]:
            theirs = milliseconds_per_token(mode(reference.to(dtype)))
            name = f"transformers, {mode.__name__}, {dtype}"
            print(
                f"{name:52}{theirs:8.3f} ms per token, {theirs / ours:.2f} times ours", flush=True
            )


if __name__ == "__main__":
    main()

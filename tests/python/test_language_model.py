"""examples/python/generate.py against the transformers library, in float32."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import galvan

pytestmark = pytest.mark.full

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/python/generate.py"
NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
SHAPES = {
    "hidden_size": 576,
    "intermediate_size": 1536,
    "num_attention_heads": 9,
    "num_key_value_heads": 3,
    "vocab_size": 49152,
    "tie_word_embeddings": True,
}
PROMPT = [1, 4093, 198, 4898, 314, 260, 6376, 4461, 47, 2, 198, 1, 520, 9531, 198]


@pytest.fixture(scope="module")
def transformers():
    pytest.importorskip("torch")
    return pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def real_folder(transformers):
    try:
        return runpy.run_path(EXAMPLE)["find_model"](NAME)
    except Exception as error:
        pytest.skip(f"{NAME} cannot be downloaded: {type(error).__name__}")


def check_against_transformers(transformers, folder, device):
    import torch

    model = runpy.run_path(EXAMPLE)["Model"](folder, galvan.Device(device), len(PROMPT) + 32)
    steps = [(token, model.logits.numpy()) for token in model.generate(PROMPT)]
    tokens, logits = zip(*steps, strict=True)

    # If each of our tokens is their likeliest after the ones before, greedy decoding agrees.
    reference = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    with torch.no_grad():
        expected = reference(torch.tensor([PROMPT + list(tokens[:-1])])).logits[0, -32:].numpy()
    assert list(tokens) == expected.argmax(1).tolist()
    assert (np.abs(logits - expected).max(1) < 1e-3 * np.abs(expected).max(1)).all()
    assert len(set(tokens)) > 8


def test_the_real_model(transformers, real_folder, device):
    check_against_transformers(transformers, real_folder, device)


def test_the_command_line(real_folder, python):
    result = python(
        EXAMPLE, "What is the capital of France?", "--model", real_folder, "--tokens", 12
    )
    assert "Paris" in result.stdout


def test_random_weights(transformers, device, tmp_path):
    import torch

    torch.manual_seed(0)
    layers = 2 if device.startswith("cpu") else 30
    config = transformers.LlamaConfig(**SHAPES, num_hidden_layers=layers, initializer_range=0.05)
    transformers.LlamaForCausalLM(config).to(torch.bfloat16).save_pretrained(tmp_path)
    check_against_transformers(transformers, tmp_path, device)

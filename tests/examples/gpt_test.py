"""The transformer learns a text, and continues a checkpoint as PyTorch does."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

GPT = Path("examples/gpt").absolute()
RECORD = np.load("tests/graph/nn/pytorch.npz")
WEIGHTS = {
    key.removeprefix("llama/parameter/"): RECORD[key].astype(np.float16)
    for key in RECORD
    if key.startswith("llama/parameter/")
}
CONFIG = {
    "model_type": "llama",
    "vocab_size": 11,
    "hidden_size": 16,
    "intermediate_size": 20,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 6,
    "max_position_embeddings": 64,
    "rms_norm_eps": 1e-3,
    "rope_theta": 100,
    "rope_scaling": None,
}


class GptTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "config.json").write_text(json.dumps(CONFIG))

    def gpt(self, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [GPT, "--temperature=0", *flags]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def assert_agrees_with_pytorch(self) -> None:
        prompt = ",".join(map(str, RECORD["llama/prompt"]))
        run = self.gpt("--model=.", f"--tokens={prompt}", "--count=20", "--logits=logits.npy")
        self.assertEqual(run.stderr, "")
        self.assertEqual([int(line) for line in run.stdout.split()], list(RECORD["llama/greedy"]))
        logits = np.load(self.folder / "logits.npy")
        np.testing.assert_allclose(logits, RECORD["llama/logits"], rtol=0, atol=2e-5)

    def test_a_checkpoint_in_one_file(self) -> None:
        save_file(WEIGHTS, self.folder / "model.safetensors")
        self.assert_agrees_with_pytorch()

    def test_a_checkpoint_in_shards(self) -> None:
        places = {key: f"model-{i % 3}.safetensors" for i, key in enumerate(WEIGHTS)}
        for name in set(places.values()):
            save_file({k: x for k, x in WEIGHTS.items() if places[k] == name}, self.folder / name)
        index = json.dumps({"weight_map": places})
        (self.folder / "model.safetensors.index.json").write_text(index)
        self.assert_agrees_with_pytorch()

    def test_a_setting_that_it_lacks_is_refused(self) -> None:
        config = CONFIG | {"rope_scaling": {"rope_type": "llama3", "factor": 8}}
        (self.folder / "config.json").write_text(json.dumps(config))
        self.assertIn("rope_scaling must be null", self.gpt("--model=.", "--tokens=1").stderr)

    def test_it_learns_a_text_and_loads_what_it_saved(self) -> None:
        (self.folder / "text").write_text("the quick brown fox jumps over a lazy dog\n")
        sampling = ["--prompt=the q", "--count=20"]
        run = self.gpt("--train=text", "--steps=50", *sampling)
        self.assertIn("step 50/50", run.stderr)
        self.assertEqual(run.stdout, "the quick brown fox jumps\n")
        self.assertEqual(self.gpt(*sampling).stdout, run.stdout)

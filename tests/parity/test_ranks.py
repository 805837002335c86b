"""Several ranks on the CPU against a single one: the same losses and weights, however they are started or resumed."""

import json
import os
import signal
import subprocess
import sys

import pytest
import torch
from harness import BUILD, json_lines, tilewright
from safetensors.torch import load_file
from small_models import write_decoder, write_model
from test_combinations import ENCODER_TOO, with_a_token, write_pairs
from test_rank_failures import free_port
from test_runs import train_until

CPU = ["--device", "cpu", "--dtype", "float32", "--threads", "1"]
SHARDED = ["--set", "shard_weights=always"]
STEPS = 5
# Every kind of stage. The rows have no, one and two pictures, and a step has from one row to more packs than ranks.
STAGES = [
    {"stage": "1", "packs_per_step": 1},
    {"stage": "1.5", "drop_path": 0.3, "loss_weighting": "sample"},
    {"stage": "2", "packs_per_step": 4},
    {"stage": "preference"},
    {"stage": "lora"} | ENCODER_TOO,
    {"stage": "qlora", "four_bit": "both", "objective": "dpo"},
    {"stage": "1@large", "decoder": "./large"},
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """With a single rank's run beside it."""
    folder = tmp_path_factory.mktemp("ranks")
    write_decoder(folder / "large", "qwen3", hidden_size=72, head_dim=16, tie_word_embeddings=True)
    moves = {"steps": STEPS, "lr": 1e-3, "warmup_steps": 0, "packs_per_step": 2}
    settings = {
        "model": str(with_a_token(write_model(folder, num_hidden_layers=5))),
        "datasets": {"pairs": {"annotation": str(write_pairs(folder, True)), "data_augment": True}},
        "stages": [moves | stage for stage in STAGES],
        "val": "pairs.jsonl",
        "max_tiles": 3,
        "max_frames": 2,
        "pack_tokens": 220,
    }
    (folder / "project.json").write_text(json.dumps({"format": "tilewright-project", "version": 1} | settings))
    tilewright("train", folder / "project.json", "--out", folder / "alone", *CPU)
    return folder / "project.json"


def lines_of(run, name):
    return json_lines((run / name).read_text())


def assert_same_training(run, expected):
    for ours, theirs in zip(lines_of(run, "metrics.jsonl"), lines_of(expected, "metrics.jsonl"), strict=True):
        assert [ours[key] for key in ["stage", "step", "tokens"]] == [
            theirs[key] for key in ["stage", "step", "tokens"]
        ]
        for key in ["loss", "val_loss", "margin"]:
            assert ours.get(key) == pytest.approx(theirs.get(key), abs=1e-5), (key, ours)
        for key in ["grad_norm", "part_grad_norm"]:
            assert ours[key] == pytest.approx(theirs[key], rel=1e-4), (key, ours)
    for ours, theirs in zip(lines_of(run, "samples.jsonl"), lines_of(expected, "samples.jsonl"), strict=True):
        assert ours["packs"] == theirs["packs"]
        assert ours["losses"] == [pytest.approx(pack, abs=1e-4) for pack in theirs["losses"]]
    for checkpoint in (expected / "checkpoints").iterdir():
        weights = [
            load_file(each / "checkpoints" / checkpoint.name / "weights.safetensors") for each in (run, expected)
        ]
        # Adam makes a full step of a gradient that is rounding alone, as a key's bias has.
        torch.testing.assert_close(
            *({n: w for n, w in each.items() if "k_proj.bias" not in n} for each in weights), atol=1e-4, rtol=0
        )


@pytest.mark.parametrize("options", [[2], [3], [2, *SHARDED], [3, *SHARDED, "--set", "recompute_blocks=2"]], ids=str)
def test_every_kind_of_stage_trains_as_on_one_rank(project, tmp_path, options):
    tilewright("train", project, "--out", tmp_path / "run", *CPU, "--ranks", *options)
    assert_same_training(tmp_path / "run", project.parent / "alone")
    assert lines_of(tmp_path / "run", "generations.jsonl") == lines_of(project.parent / "alone", "generations.jsonl")


def test_a_run_resumes_on_other_numbers_of_ranks(project, tmp_path):
    run = tmp_path / "run"
    for stage, options in [(0, [3]), (2, [2, *SHARDED]), (3, [1]), (4, [3, *SHARDED])]:
        engine = train_until(stage * STEPS + 1, run, project, *CPU, "--resume", "--ranks", *options)
        engine.send_signal(signal.SIGTERM)
        assert "stopped after saving" in engine.communicate()[1]
        assert (max((run / "checkpoints").iterdir()) / "optimiser.safetensors").exists()
    tilewright("train", project, "--out", run, *CPU, "--resume", "--ranks", 2)
    assert_same_training(run, project.parent / "alone")


def test_torchrun_starts_the_ranks(project, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", 2, "--no-python"]
    meeting = ["--master-addr", "127.0.0.1", "--master-port", free_port()]
    command = [*torchrun, *meeting, BUILD / "bin" / "tilewright", "train", project, "--out", tmp_path / "run", *CPU]
    done = subprocess.run([*map(str, command), "--json"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert [result["run"] for result in json_lines(done.stdout)] == [str(tmp_path / "run")]  # from rank 0 alone
    assert_same_training(tmp_path / "run", project.parent / "alone")


def test_slurm_starts_the_ranks(project, tmp_path):
    step = {"SLURM_STEP_NUM_TASKS": "2", "SLURM_STEP_NUM_NODES": "1", "SLURM_STEP_NODELIST": "localhost"}
    step = os.environ | step | {"MASTER_PORT": str(free_port())}
    command = [BUILD / "bin" / "tilewright", "train", project, "--out", tmp_path / "run", *CPU]
    ranks = [subprocess.Popen(command, env=step | {"SLURM_PROCID": rank, "SLURM_LOCALID": rank}) for rank in "10"]
    assert [rank.wait() for rank in ranks] == [0, 0]
    assert_same_training(tmp_path / "run", project.parent / "alone")

"""Rows that share their pictures, and a frozen encoder's features on disk."""

import json
import os
import random
import shutil
import time

import numpy as np
import pytest
import torch
import transformers
from harness import json_lines, results, tilewright
from PIL import Image
from reference import EXACT, load, samples_of
from small_models import TILE_SIDE, WORDS, randomised, write_decoder, write_model
from small_runs import checkpoints_of, lines_of, write_rows
from test_training import replay_stage, train


def write_questions(folder, counts):
    """`counts[n]` rows on picture n, in any order, with the picture before or after the question."""
    draw, pixels = random.Random(1), np.random.default_rng(1)
    rows = []
    for picture, count in enumerate(counts):
        shape = (draw.randint(30, 140), draw.randint(30, 140), 3)
        Image.fromarray(pixels.integers(0, 256, shape, dtype=np.uint8)).save(folder / f"{picture}.png")
        for _ in range(count):
            question = draw.choice(["<image>\nwhat is", "<image>\nthe left", "a grid\n<image>"])
            answer = " ".join(["red", *draw.choices(WORDS, k=draw.randint(0, 4))])
            turns = [{"from": "human", "value": question}, {"from": "gpt", "value": answer}]
            rows.append({"image": f"{picture}.png", "conversations": turns})
    draw.shuffle(rows)
    write_rows(folder / "rows.jsonl", rows)
    return folder / "rows.jsonl"


def figures_of(run):
    return [line[figure] for line in lines_of(run) for figure in ["loss", "grad_norm"]]


def test_shared_rows_train_as_transformers_trains_them_apart(tmp_path):
    model, rows, run = write_model(tmp_path), write_questions(tmp_path, [1, 2, 4, 4, 11]), tmp_path / "run"
    train(rows, model, run, "--stage", "2", "--lr", 2e-3)
    replay_stage(load(model), samples_of(rows, model, TILE_SIDE, "--max-tiles", 4), run, "2", 2e-3, 0.01, "square")

    one_step = [rows, "--model", model, "--stage", "2", "--steps", 1, "--pack-tiles", 999, "--drop-path", 0, *EXACT]
    for shares in ["true", "false"]:
        tilewright("train", *one_step, "--set", f"share_pictures={shares}", "--out", tmp_path / shares)
    assert figures_of(tmp_path / "true") == pytest.approx(figures_of(tmp_path / "false"), rel=1e-5)
    assert lines_of(tmp_path / "true")[0]["flops"] < 0.7 * lines_of(tmp_path / "false")[0]["flops"]


def test_draws_do_not_depend_on_memory_or_ranks(tmp_path):
    model, rows = write_model(tmp_path), write_questions(tmp_path, [3, 4, 20])
    options = [rows, "--model", model, "--stage", "lora", "--set", "lora_encoder=2", "--set", "lora_dropout=0.3"]
    options += ["--drop-path", 0.3, "--lr", 0.01, "--steps", 4, "--pack-tokens", 2000, *EXACT]
    memory = results("train", *options, "--out", tmp_path / "whole")[0]["stages"][0]
    room = (memory["state_bytes"] + (memory["memory_bytes"]["total"] - memory["state_bytes"]) / 6) / 1e9
    tilewright("train", *options, "--out", tmp_path / "cut", "--memory-limit", f"{room:.9f}")
    tilewright("train", *options, "--out", tmp_path / "ranks", "--ranks", 2)
    assert sum(line["flops"] for line in lines_of(tmp_path / "cut")) > sum(
        line["flops"] for line in lines_of(tmp_path / "whole")
    )
    for run in ["cut", "ranks"]:
        assert figures_of(tmp_path / run) == pytest.approx(figures_of(tmp_path / "whole"), rel=1e-4)


def test_a_pictures_rows_are_adjacent_in_groups_that_count_its_tiles_once(tmp_path):
    model, rows = write_model(tmp_path), write_questions(tmp_path, [1, 4, 4, 20])
    pictures = [row["image"] for row in json_lines(rows.read_text())]
    one_picture = ["--min-tiles", 4, "--max-tiles", 4, "--pack-tiles", 5]
    tilewright("pack", rows, "--model", model, *one_picture, "--save-plan", tmp_path / "plan.jsonl")
    packs = json_lines((tmp_path / "plan.jsonl").read_text())
    assert sorted(row for pack in packs for row in pack) == list(range(len(pictures)))
    assert all(len({pictures[row] for row in pack}) == 1 for pack in packs)
    assert sorted(map(len, packs)) == [1, 4, 4, 6, 7, 7]
    for apart in [["--set", "share_pictures=false"], ["--packer", "internvl"]]:
        assert results("pack", rows, "--model", model, *one_picture, *apart)[0]["packs"] == len(pictures)


@pytest.fixture(scope="module")
def heavy_model(tmp_path_factory):
    """Its encoder is just large enough for its features to be kept."""
    folder = tmp_path_factory.mktemp("heavy")
    torch.manual_seed(0)
    config = transformers.Dinov2Config(
        hidden_size=192, num_hidden_layers=4, num_attention_heads=3, image_size=64, patch_size=8
    )
    randomised(transformers.Dinov2Model(config), 2).save_pretrained(folder / "encoder")
    write_decoder(folder / "decoder")
    tilewright("assemble", "--vision", folder / "encoder", "--llm", folder / "decoder", "--out", folder / "model")
    return folder / "model"


class Runs:
    """Runs of one epoch on eight pictures, which share a cache."""

    def __init__(self, folder, model):
        self.folder, self.count = folder, 0
        self.options = [write_questions(folder, [1, 2] * 4), "--model", model, "--cache", folder / "cache"]
        self.options += ["--max-tiles", 2, "--pack-tiles", 6, "--lr", 1e-3, "--threads", 1, "--set", "sample_rows=0"]

    def train(self, *options, stage="finetune"):
        self.count += 1
        tilewright("train", *self.options, "--stage", stage, *options, "--out", self.folder / f"run{self.count}")
        return self.folder / f"run{self.count}"

    def files(self):
        return {file: file.stat().st_ino for file in (self.folder / "cache/features").glob("*")}


def weights_of(run):
    return (checkpoints_of(run)[-1] / "weights.safetensors").read_bytes()


def test_the_result_does_not_depend_on_what_the_cache_holds(tmp_path, heavy_model):
    runs = Runs(tmp_path, heavy_model)
    cold = runs.train()
    kept = runs.files()
    assert len(kept) == 8
    assert (tmp_path / "cache/features").stat().st_mode & 0o777 == 0o700
    warm = runs.train()
    assert runs.files() == kept
    assert sum(line["flops"] for line in lines_of(warm)) < 0.2 * sum(line["flops"] for line in lines_of(cold))

    torn, flipped, swapped, other, gone = sorted(kept)[:5]
    torn.write_bytes(torn.read_bytes()[:-9])
    flipped.write_bytes(b"\1\2\3\4" + flipped.read_bytes()[4:])
    shutil.copy(other, swapped)
    gone.unlink()
    mended = runs.train()
    assert runs.files().keys() == kept.keys()

    shutil.rmtree(tmp_path / "cache/features")
    (tmp_path / "cache/features").write_text("no folder can be made here")
    assert weights_of(cold) == weights_of(warm) == weights_of(mended) == weights_of(runs.train())
    assert figures_of(runs.train("--set", "feature_cache=0")) == pytest.approx(figures_of(cold), rel=0.02)


def test_a_resumed_run_equals_an_unbroken_one_with_or_without_its_features(tmp_path, heavy_model):
    runs = Runs(tmp_path, heavy_model)
    whole = runs.train("--epochs", 2, "--save-every", 1, "--keep-last", 99)
    for cache in ["full", "empty"]:
        assert len(runs.files()) == 8
        if cache == "empty":
            shutil.rmtree(tmp_path / "cache/features")
        run = shutil.copytree(whole, tmp_path / cache, symlinks=True)
        for later in checkpoints_of(run)[1:]:
            shutil.rmtree(later)
        tilewright("train", run, "--resume")
        assert runs.files()
        assert (weights_of(run), figures_of(run)) == (weights_of(whole), figures_of(whole))


def test_other_pixels_or_another_encoder_never_meet_old_features(tmp_path, heavy_model):
    runs = Runs(tmp_path, heavy_model)
    runs.train("--set", "data_augment=true")
    trained = runs.train(stage="2")
    assert not runs.files()

    runs.train()
    picture = Image.open(tmp_path / "0.png")
    picture.transpose(Image.Transpose.ROTATE_180).save(tmp_path / "0.png")
    changed = runs.train()
    assert len(runs.files()) == 9
    runs.options[2] = trained
    runs.train()
    assert len(runs.files()) == 17

    runs.options[2] = heavy_model
    shutil.rmtree(tmp_path / "cache/features")
    assert weights_of(runs.train()) == weights_of(changed)


def test_a_full_cache_keeps_what_it_has_until_that_lies_idle(tmp_path, heavy_model):
    runs = Runs(tmp_path, heavy_model)
    runs.train()
    half = sum(file.stat().st_size for file in runs.files()) / 2
    cap = ["--set", f"feature_cache={half / 1e9:.9f}"]
    shutil.rmtree(tmp_path / "cache/features")
    runs.train(*cap, "--epochs", 2)
    kept = runs.files()
    assert 0 < sum(file.stat().st_size for file in kept) <= half
    runs.train(*cap, "--seed", 5)
    assert kept.items() <= runs.files().items()

    (tmp_path / "cache/features/notes.txt").write_text(json.dumps("the user's own"))
    for file in runs.files():
        os.utime(file, (time.time() - 1e6,) * 2)
    runs.train(*cap, "--min-tiles", 3, "--max-tiles", 3)
    assert kept.keys() - runs.files().keys()
    assert (tmp_path / "cache/features/notes.txt").exists()
    assert sum(file.stat().st_size for file in runs.files() if file.suffix == ".features") <= half

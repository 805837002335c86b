"""Steering where it meets a kill, a change of decoder, validation and several ranks."""

import json
import shutil

import pytest
from harness import results, tilewright
from small_models import write_decoder
from small_runs import lines_of, outcome, small_project, steps_logged, train_until

STAGES = [{"stage": "2", "steps": 6, "lr": 0.01}, {"stage": "2@large", "decoder": "./large", "steps": 150, "lr": 0.01}]


@pytest.fixture
def project(tmp_path):
    write_decoder(tmp_path / "large", "llama", num_hidden_layers=1)
    project = small_project(tmp_path, STAGES, val="held.jsonl", save_every=4, keep_last=99, val_every=10, sample_rows=0)
    shutil.copy(tmp_path / "pictures.jsonl", tmp_path / "held.jsonl")
    return project


def test_a_later_decoder_keeps_the_rows_and_validation_edits_that_the_run_began_with(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    run, branch = tmp_path / "run", tmp_path / "branch"
    rows = lines_of(tmp_path, "pictures.jsonl")
    late = next(tmp_path.glob("*.png"))
    with (tmp_path / "pictures.jsonl").open("a") as file:
        print(json.dumps(rows[0] | {"image": "late.png"}), file=file)
    tilewright("train", project, "--out", run, "--accept-excluded", "--steps", 8)
    shutil.copy(late, tmp_path / "late.png")
    tilewright("curate", "drop", tmp_path / "held.jsonl", "--model", tmp_path / "model", "--rows", 0)

    assert results("branch", run, "--out", branch, "--from", "2:4")[0]["step"] == 4
    tilewright("train", branch, "--resume")
    assert outcome(branch) == outcome(run)
    row = lines_of(run, "samples.jsonl")[-1]["packs"][0][0]
    assert results("explain", run, "--step", "2@large:8", "--row", row)[0]["token_texts"]


def test_a_killed_run_makes_its_changes_again_also_on_two_ranks(project, tmp_path):
    run, alone, shared = tmp_path / "run", tmp_path / "alone", tmp_path / "shared"
    with train_until(lambda: steps_logged(run) > 7, project, "--out", run, "--dtype", "float32") as engine:
        try:
            assert results("pause", run)[0]["stage_index"] == 1
            tilewright("steer", run, "--lr", 0.003, "--drop-rows", "0-2")
            tilewright("continue", run, "--no-wait")
            tilewright("steer", run, "--drop-dataset", "text")
        finally:
            engine.kill()
    tilewright("train", run, "--resume")
    for branch, options in [(alone, []), (shared, ["--ranks", 2, "--set", "shard_weights=always"])]:
        tilewright("branch", run, "--out", branch, "--from", "2:4")
        tilewright("train", branch, "--resume", *options)
    assert outcome(alone)[0] == outcome(run)[0]
    assert (alone / "best").readlink() == (run / "best").readlink()
    for ours, single in zip(lines_of(shared)[:30], lines_of(run)[:30], strict=True):
        assert (ours["step"], ours["loss"]) == (single["step"], pytest.approx(single["loss"], rel=1e-4))


def test_the_time_left_covers_later_stages(tmp_path):
    project = small_project(tmp_path, [{"stage": "2", "steps": 5000}, {"stage": "2@again", "steps": 15000}])
    run = tmp_path / "run"
    with train_until(lambda: steps_logged(run) > 50, project, "--out", run):
        [status] = results("stop", run)
    later = status["run_seconds_left"] - status["seconds_left"]
    assert later / 15000 == pytest.approx(status["seconds_left"] / (5000 - status["step"]), rel=0.2)
    assert "in the run" in tilewright("status", run).stdout


def test_a_stage_whose_last_steps_are_dropped_validates_its_last_step(tmp_path):
    project = small_project(tmp_path, [{"stage": "2", "steps": 3, "lr": 0.01}], val="text.jsonl", val_every=100)
    run, branch = tmp_path / "run", tmp_path / "branch"
    tilewright("train", project, "--out", run, "--set", "pack_tokens=80", "--set", "pictures:repeat_time=1")
    rows = ",".join(str(row) for pack in lines_of(run, "samples.jsonl")[-1]["packs"] for row in pack)
    tilewright("branch", run, "--out", branch, "--from", "start", "--drop-rows", rows)
    tilewright("train", branch, "--resume")
    assert [(line["step"], "val_loss" in line) for line in lines_of(branch)] == [(1, False), (2, True)]
    assert (branch / "best").exists()


def test_a_drop_that_ends_a_stage_at_once_validates_its_last_checkpoint(tmp_path):
    stages = [{"stage": "2", "steps": 3, "lr": 0.01}]
    project = small_project(tmp_path, stages, repeats=1, val="text.jsonl", pack_tokens=80, save_every=1)
    often, run, branch = tmp_path / "often", tmp_path / "run", tmp_path / "branch"
    tilewright("train", project, "--out", often, "--val-every", 1)
    tilewright("train", project, "--out", run, "--val-every", 100)
    rows = ",".join(str(row) for pack in lines_of(run, "samples.jsonl")[-1]["packs"] for row in pack)
    tilewright("branch", run, "--out", branch, "--from", "2:2", "--drop-rows", rows)
    assert "ends with a validation loss" in tilewright("train", branch, "--resume").stderr
    assert lines_of(branch) == lines_of(run)[:2]
    best = json.loads((branch / "best/progress.json").read_text())
    assert (best["stage_is_done"], best["val_loss"]) == (True, pytest.approx(lines_of(often)[1]["val_loss"]))

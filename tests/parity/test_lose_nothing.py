"""Runs that are killed, fill their disk, meet numbers that are not finite, or were written by a later release."""

import json
import random
import resource
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest
from harness import results, tilewright
from safetensors.numpy import load_file, save_file
from small_runs import (
    checkpoints_of,
    lines_of,
    outcome,
    small_project,
    steps_logged,
    tensorboard_events,
    train_until,
    write_rows,
)

STAGES = [{"stage": name, "steps": 20, "lr": 0.01, "drop_path": 0.1, "packs_per_step": 8} for name in ["1", "1.5", "2"]]
SETTINGS = {"val": "0.3", "save_every": 3, "val_every": 5, "sample_every": 7, "sample_tokens": 4}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return small_project(tmp_path_factory.mktemp("runs"), STAGES, repeats=30, **SETTINGS)


@pytest.fixture(scope="module")
def unbroken(project):
    tilewright("train", project, "--out", project.parent / "unbroken")
    return project.parent / "unbroken"


def finish(project, run, unbroken):
    tilewright("train", project, "--out", run, "--resume")
    assert outcome(run) == outcome(unbroken)
    assert (run / "best").readlink() == (unbroken / "best").readlink()
    steps = [(stage, event.step) for stage, event in tensorboard_events(run) if event.HasField("summary")]
    assert steps == [(stage, step) for stage in ["01-1", "02-1.5", "03-2"] for step in range(1, 21)]


def is_being_written(folder):
    return any(folder.glob(".*partial*"))


def kill_after(steps, project, run, waits_for_save, delay):
    """Whether the engine was still there to be killed."""
    began = time.time()

    def is_time():
        if steps == 0:
            return is_being_written(run.parent) or run.exists()
        is_training = (run / "run.json").exists() and (run / "run.json").stat().st_mtime > began
        return (
            is_training and steps_logged(run) >= steps and (not waits_for_save or is_being_written(run / "checkpoints"))
        )

    engine = train_until(is_time, project, "--out", run, "--resume")
    time.sleep(0 if waits_for_save or steps == 0 else delay)
    engine.kill()
    engine.communicate()
    return engine.returncode == -signal.SIGKILL


def test_fifty_kills_change_nothing(project, unbroken, tmp_path):
    chance, run = random.Random(8), tmp_path / "run"
    at_stage_changes = [19, 20, 20, 21, 39, 40, 40, 41, 60]
    kills = in_saves = 0
    while kills < 50:  # a second round only if the run got away
        saved = []
        for steps in sorted([0, 0, 0, *at_stage_changes, *chance.choices(range(1, 60), k=38)])[: 50 - kills]:
            if not kill_after(steps, project, run, chance.random() < 0.3 and steps < 55, chance.uniform(0, 0.01)):
                break
            kills += 1
            in_saves += is_being_written(run / "checkpoints")
            assert checkpoints_of(run)[-1:] >= saved[-1:]
            saved = checkpoints_of(run)
        finish(project, run, unbroken)
        assert not any(run.glob("checkpoints/.*"))
        shutil.rmtree(run)
        assert not any(tmp_path.iterdir())
    assert in_saves > 0


def test_a_run_that_is_killed_as_it_fills_an_empty_folder_starts_again(project, unbroken, tmp_path):
    engine = train_until(lambda: any(tmp_path.iterdir()), project, "--out", tmp_path)
    engine.kill()
    engine.communicate()
    finish(project, tmp_path, unbroken)


def test_a_run_that_is_killed_as_it_moves_into_an_empty_folder_goes_on(project, unbroken, tmp_path):
    """The moment is too short to hit, so the folder is laid out as such a kill leaves it."""
    with subprocess.Popen(["true"]) as ended:
        aside = shutil.copytree(unbroken, tmp_path / f".output.whole-{ended.pid}", symlinks=True)
    for name in ["base", "data.json"]:
        (aside / name).rename(tmp_path / name)
    finish(project, tmp_path, unbroken)


def test_sigterm_saves_the_step_that_was_reached(project, unbroken, tmp_path):
    run = tmp_path / "run"
    for steps in [4, 19, 34]:  # a validation is next
        engine = train_until(lambda steps=steps: steps_logged(run) >= steps, project, "--out", run, "--resume")
        engine.terminate()
        said = engine.communicate()[1]
        assert (engine.returncode, json.loads((run / "run.json").read_text())["state"]) == (1, "stopped"), said
        saved = json.loads((checkpoints_of(run)[-1] / "progress.json").read_text())
        assert 20 * saved["stage_index"] + saved["step"] == steps_logged(run)
    finish(project, run, unbroken)


def test_a_second_engine_leaves_the_run_alone(project, unbroken, tmp_path):
    run = tmp_path / "run"
    engine = train_until(lambda: steps_logged(run) >= 8, project, "--out", run)
    engine.send_signal(signal.SIGSTOP)
    try:
        assert "another engine" in tilewright("train", project, "--out", run, "--resume", status=1).stderr
        assert "not an empty folder" in tilewright("train", project, "--out", run, status=1).stderr
    finally:
        engine.send_signal(signal.SIGCONT)
        engine.communicate()
    assert outcome(run) == outcome(unbroken)


@pytest.fixture
def small_disk(tmp_path):
    """A tmpfs of 8 MB in a mount namespace of its own, and the command that runs a program there."""
    (tmp_path / "disk").mkdir()
    mount = ["unshare", "-Urm", "sh", "-c", "mount -t tmpfs -o size=8m disk disk && echo mounted && cat"]
    with subprocess.Popen(
        mount, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as holder:
        if not holder.stdout.readline():
            pytest.skip(f"no file system can be mounted here: {holder.stderr.read().decode()}")
        yield Path(f"/proc/{holder.pid}/cwd/disk"), ["nsenter", "-U", "-m", "--preserve-credentials", "-t", holder.pid]


@pytest.mark.parametrize("room", [0, 40_000], ids=["in a record", "in a checkpoint"])
def test_a_full_disk_keeps_the_last_checkpoint(project, unbroken, small_disk, tmp_path, room):
    disk, there = small_disk
    engine = train_until(lambda: steps_logged(disk / "run") >= 42, project, "--out", tmp_path / "disk/run", under=there)
    engine.send_signal(signal.SIGSTOP)
    saved = checkpoints_of(disk / "run")[-1].name
    (disk / "filler").write_bytes(bytes(max(0, shutil.disk_usage(disk).free - room)))
    engine.send_signal(signal.SIGCONT)
    said = engine.communicate()[1]
    assert engine.returncode == 1
    assert "No space left on device" in said.splitlines()[-1]
    assert "run.json" not in said.splitlines()[-1]
    assert checkpoints_of(disk / "run")[-1].name >= saved
    finish(project, shutil.copytree(disk / "run", tmp_path / "run", symlinks=True), unbroken)


def test_a_line_that_a_size_limit_cuts_is_written_again(tmp_path):
    project = small_project(tmp_path, [{"stage": "1", "steps": 150}], save_every=50)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (35_000, 35_000))  # noqa: E731
    assert (
        "File too large" in tilewright("train", project, "--out", tmp_path / "run", status=1, preexec_fn=limit).stderr
    )
    assert "File too large" in json.loads((tmp_path / "run/run.json").read_text())["message"]
    assert checkpoints_of(tmp_path / "run")
    tilewright("train", project, "--out", tmp_path / "run", "--resume")
    for name in ["metrics.jsonl", "samples.jsonl"]:
        assert [line["step"] for line in lines_of(tmp_path / "run", name)] == list(range(1, 151))


def poisoned(folder, bad_rows, steps):
    """Rows of which the first `bad_rows` have a token whose embedding is infinite."""
    datasets = {"text": {"annotation": "text.jsonl"}}
    project = small_project(folder, [{"stage": "2", "steps": steps, "lr": 0.01}], pack_tokens=80, datasets=datasets)
    questions = ["~" if row < bad_rows else "what" for row in range(24)]
    turns = [[{"from": "human", "value": question}, {"from": "gpt", "value": "red"}] for question in questions]
    write_rows(folder / "text.jsonl", [{"conversations": pair} for pair in turns])
    token = json.loads((folder / "model/tokenizer.json").read_text())["model"]["vocab"]["~"]
    weights = bytearray((folder / "model/model.safetensors").read_bytes())
    size = int.from_bytes(weights[:8], "little")
    [table] = [entry for name, entry in json.loads(weights[8 : 8 + size]).items() if "embed_tokens" in name]
    struct.pack_into("<f", weights, 8 + size + table["data_offsets"][0] + 4 * token * table["shape"][1], float("inf"))
    (folder / "model/model.safetensors").write_bytes(weights)
    return project


def test_a_loss_that_is_not_finite_never_reaches_the_weights(tmp_path):
    run = tmp_path / "run"
    said = tilewright("train", poisoned(tmp_path, 1, 30), "--out", run, "--save-every", 1, "--keep-last", 30).stderr
    skipped = [spike["step"] for spike in results("explain", run)[0]["spikes"] if spike["skipped"]]
    assert skipped == [line["step"] for line in lines_of(run, "samples.jsonl") if 0 in line["packs"][0]]
    step = next(step for step in skipped if 1 < step < 30)
    assert f"step {step} was skipped, as its loss is not finite (row 0)" in said
    worst = results("explain", run, "--step", f"2:{step}")[0]["rows"][0]
    assert (worst["row"], worst["loss"]) == (0, None)
    for file in ["weights.safetensors", "optimiser.safetensors"]:
        before, after = ((path / file).read_bytes() for path in checkpoints_of(run)[step - 2 : step])
        assert before == after
    assert lines_of(run)[-1]["loss"] < lines_of(run)[1]["loss"]


def test_a_gradient_that_overflows_under_a_finite_loss_never_reaches_the_weights(tmp_path):
    project, run = poisoned(tmp_path, 0, 30), tmp_path / "run"
    weights = load_file(tmp_path / "model/model.safetensors")
    # The feed-forward adds huge * 0 * huge, and the gradient of the 0 is beyond float32.
    for ending, factor in [("gate_proj.weight", 1e30), ("up_proj.weight", 0), ("down_proj.weight", 1e30)]:
        weights[max(name for name in weights if name.endswith(ending))] *= factor
    save_file(weights, tmp_path / "model/model.safetensors")
    said = tilewright("train", project, "--out", run, "--dtype", "float32", status=1).stderr
    assert "step 1 was skipped, as its gradient is not finite" in said
    assert "5 in a row" in said
    assert [(line["loss"] > 0, line["grad_norm"]) for line in lines_of(run)] == [(True, None)] * 5
    [saved] = checkpoints_of(run)
    assert not any(moment.any() for moment in load_file(saved / "optimiser.safetensors").values())
    tilewright("export", run, "--out", tmp_path / "export")
    after = load_file(tmp_path / "export/model.safetensors")
    assert {name: value.tobytes() for name, value in after.items()} == {
        name: value.tobytes() for name, value in weights.items()
    }


@pytest.mark.parametrize(("bad_rows", "cause"), [(24, "5 in a row"), (6, "20 of the last 100")])
def test_a_run_stops_if_it_keeps_happening(tmp_path, bad_rows, cause):
    assert cause in tilewright("train", poisoned(tmp_path, bad_rows, 200), "--out", tmp_path / "run", status=1).stderr
    assert cause in json.loads((tmp_path / "run/run.json").read_text())["message"]


def test_a_run_of_a_later_release_is_refused_untouched(project, unbroken, tmp_path):
    run = shutil.copytree(unbroken, tmp_path / "run", symlinks=True)
    (run / "run.json").write_text(json.dumps({"format": "tilewright-run", "version": 99}))
    before = {path: path.stat().st_mtime_ns for path in run.rglob("*")}
    commands = [
        ["train", project, "--out", run, "--resume"],
        ["explain", run],
        ["export", run, "--out", tmp_path / "export"],
        ["show", project, "--row", 0, "--model", run / "best"],
    ]
    for command in commands:
        assert "a newer Tilewright wrote this run" in tilewright(*command, status=1).stderr
    assert {path: path.stat().st_mtime_ns for path in run.rglob("*")} == before

"""The demo from start to end, and what a run does when it is stopped, killed or given bad input."""

import json
import shutil
import signal
import subprocess
import time

import pytest
from harness import BUILD, json_lines, results, tilewright

SHORT = ["--steps", 12, "--device", "cpu", "--set", "val="]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    tilewright("demo", folder)
    return folder


def lines_of(run, name="metrics.jsonl"):
    return json_lines((run / name).read_text())


def outcome(run):
    """All that must not depend on interruptions."""
    weights = (sorted((run / "checkpoints").iterdir())[-1] / "weights.safetensors").read_bytes()
    clocks = dict.fromkeys(["seconds", "wait_seconds", "peak_share", "memory_bytes"])
    return [line | clocks for line in lines_of(run)], lines_of(run, "samples.jsonl"), weights


def train_until(steps, run, *arguments):
    """A running engine that has logged at least `steps` steps."""
    command = [BUILD / "bin" / "tilewright", "train", *map(str, arguments), "--out", run]
    engine = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    while not (run / "metrics.jsonl").exists() or (run / "metrics.jsonl").read_text().count("\n") < steps:
        assert engine.poll() is None, engine.stderr.read()
        time.sleep(0.002)
    return engine


def first_rows(demo, folder, count):
    """A dataset of its own, which a test may damage."""
    rows = json_lines((demo / "questions.jsonl").read_text())[:count]
    (folder / "images").mkdir()
    for row in rows:
        shutil.copy(demo / row["image"], folder / row["image"])
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "rows.jsonl"


def test_the_demo_learns_to_see(demo, tmp_path):
    run = tmp_path / "run"
    tilewright("train", demo / "project.json", "--out", run)
    assert list(dict.fromkeys(line["stage"] for line in lines_of(run))) == ["1", "1.5", "2"]
    assert results("eval", demo / "heldout.jsonl", "--model", run)[0]["exact_match"] >= 0.9
    assert results("eval", demo / "heldout-blank.jsonl", "--model", run)[0]["exact_match"] < 0.35  # chance is 0.21

    correct = 0
    for row in json_lines((demo / "heldout.jsonl").read_text())[:5]:
        question, answer = (turn["value"].removeprefix("<image>\n") for turn in row["conversations"])
        correct += (
            results("chat", "--model", run, "--image", demo / row["image"], "--prompt", question)[0]["text"] == answer
        )
    assert correct >= 4


def test_an_interrupted_run_ends_bit_for_bit_as_an_unbroken_one(demo, tmp_path):
    options = [demo / "project.json", *SHORT, "--steps", 40, "--save-every", 7]
    tilewright("train", *options, "--out", tmp_path / "whole")
    run = tmp_path / "broken"
    for steps, how in [(3, signal.SIGKILL), (25, signal.SIGTERM), (40, signal.SIGKILL), (90, signal.SIGKILL)]:
        engine = train_until(steps, run, *options, "--resume")
        engine.send_signal(how)
        _, said = engine.communicate()
        if how == signal.SIGTERM:
            assert (engine.returncode, json.loads((run / "run.json").read_text())["state"]) == (1, "stopped"), said
            saved = json.loads((sorted((run / "checkpoints").iterdir())[-1] / "progress.json").read_text())
            assert 40 * saved["stage_index"] + saved["step"] == len(lines_of(run))
    tilewright("train", run / "project.json", "--out", run, "--resume")
    assert outcome(run) == outcome(tmp_path / "whole")
    kept = [path.name for path in sorted((tmp_path / "whole" / "checkpoints").iterdir())]
    assert kept == [
        "01-step-000000040",
        "02-step-000000040",
        "03-step-000000028",
        "03-step-000000035",
        "03-step-000000040",
    ]


def test_every_row_trains_once_an_epoch_whatever_the_threads(demo, tmp_path):
    rows = first_rows(demo, tmp_path, 50)
    options = [
        rows,
        "--model",
        demo / "model",
        "--stage",
        2,
        "--epochs",
        3,
        "--pack-tokens",
        400,
        "--packs-per-step",
        3,
    ]
    tilewright("train", *options, "--dtype", "float32", "--out", tmp_path / "a")
    tilewright("train", *options, "--dtype", "float32", "--out", tmp_path / "b", "--threads", 1)
    trained = [row for line in lines_of(tmp_path / "a", "samples.jsonl") for pack in line["packs"] for row in pack]
    epochs = [trained[start : start + 50] for start in range(0, len(trained), 50)]
    assert [sorted(epoch) for epoch in epochs] == [list(range(50))] * 3
    assert epochs[0] != epochs[1]
    losses = [[line["loss"] for line in lines_of(tmp_path / name)] for name in "ab"]
    assert losses[0] == pytest.approx(losses[1], abs=1e-4)


def test_held_out_rows_are_scored_and_never_trained_on(demo, tmp_path):
    rows, run = first_rows(demo, tmp_path, 50), tmp_path / "run"
    options = ["--dtype", "float32", "--loss-weighting", "sample"]
    tilewright("train", rows, "--model", demo / "model", "--stage", 2, "--val", 0.2, "--out", run, *options)
    trained = {row for line in lines_of(run, "samples.jsonl") for pack in line["packs"] for row in pack}
    held_out = [
        line["loss"] for line in results("score", rows, "--model", run, *options[:2]) if line["row"] not in trained
    ]
    assert 5 <= len(held_out) <= 15
    assert lines_of(run)[-1]["val_loss"] == pytest.approx(sum(held_out) / len(held_out), abs=1e-4)


def test_excluded_rows_must_be_accepted_and_are_recorded(demo, tmp_path):
    rows, run = first_rows(demo, tmp_path, 10), tmp_path / "run"
    (tmp_path / "images" / "0003.jpg").unlink()
    rows.write_text(rows.read_text() + '{"conversations": [\n')
    options = ["train", rows, "--model", demo / "model", "--stage", 2, "--out", run]
    refusal = tilewright(*options, status=1).stderr
    assert all(part in refusal for part in ["rows.jsonl:4", "0003.jpg", "--accept-excluded"])
    assert not run.exists()
    tilewright(*options, "--accept-excluded")
    assert [line["line"] for line in lines_of(run, "findings.jsonl") if line["fate"] == "excluded"] == [4, 11]
    assert "rows.jsonl:11" in tilewright("score", rows, "--model", run).stderr


def test_a_validation_file_shares_the_media_folder_and_has_its_rows_recorded(demo, tmp_path):
    lines = (demo / "questions.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "train.jsonl").write_text("".join(lines[:4]))
    (tmp_path / "val.jsonl").write_text("".join(lines[4:8]) + "{\n")
    run = tmp_path / "run"
    options = ["--model", demo / "model", "--root", demo, "--val", tmp_path / "val.jsonl", "--accept-excluded"]
    said = tilewright("train", tmp_path / "train.jsonl", "--stage", 2, "--out", run, *options).stderr
    assert "too short to learn much" in said
    [finding], [step] = lines_of(run, "findings.jsonl"), lines_of(run)
    assert (finding["line"], finding["validation"]) == (5, True)
    assert step["lr"] > 0
    assert step["val_loss"] > 0


def test_an_image_that_disappears_saves_and_stops_the_run(demo, tmp_path):
    rows, run = first_rows(demo, tmp_path, 20), tmp_path / "run"
    options = [rows, "--model", demo / "model", "--stage", 2, "--steps", 150, "--pack-tokens", 300]
    engine = train_until(2, run, *options)
    engine.send_signal(signal.SIGSTOP)
    assert "another engine" in tilewright("train", *options, "--out", run, "--resume", status=1).stderr
    (tmp_path / "images" / "0007.jpg").rename(tmp_path / "aside.jpg")
    engine.send_signal(signal.SIGCONT)
    assert "0007.jpg" in engine.communicate()[1]
    assert engine.returncode == 1
    assert "0007.jpg" in json.loads((run / "run.json").read_text())["message"]
    assert [path.name for path in (run / "checkpoints").iterdir()] == [f"01-step-{len(lines_of(run)):09}"]

    (tmp_path / "aside.jpg").rename(tmp_path / "images" / "0007.jpg")
    assert "another value of: lr" in tilewright("train", *options, "--lr", 1, "--out", run, "--resume", status=1).stderr
    text = rows.read_text()
    rows.write_text(text.replace("colour", "hue", 1))
    assert "have changed" in tilewright("train", *options, "--out", run, "--resume", status=1).stderr
    rows.write_text(text)
    moved = tmp_path.rename(tmp_path.with_name("moved"))  # with the run inside
    run = moved / "run"
    tilewright("train", moved / "rows.jsonl", *options[1:], "--out", run, "--resume")
    assert [line["step"] for line in lines_of(run)] == list(range(1, 151))


def test_a_run_and_its_export_keep_the_prompt_and_tiles_that_trained_them(demo, tmp_path):
    rows, run = first_rows(demo, tmp_path, 10), tmp_path / "run"
    template = json.loads(
        (BUILD / "share/tilewright/templates/internvl2_5.json").read_text().replace("user\\n", "asker\\n")
    )
    (tmp_path / "mine.json").write_text(json.dumps(template))
    meta = {"mine": {"annotation": "rows.jsonl", "root": ".", "max_dynamic_patch": 4}}
    (tmp_path / "meta.json").write_text(json.dumps(meta))
    options = ["--model", demo / "model", "--template", tmp_path / "mine.json", "--set", "system_text=Be brief."]
    expected = results("show", tmp_path / "meta.json", "--row", "all", *options)
    assert expected != results("show", rows, "--row", "all", "--model", demo / "model")
    tilewright("train", tmp_path / "meta.json", "--stage", 2, "--out", run, *options)
    (tmp_path / "mine.json").unlink()
    tilewright("export", run, "--out", tmp_path / "export")
    assert results("show", rows, "--row", "all", "--model", run) == expected
    shutil.rmtree(run)
    tilewright("tokenizer", "add", "--model", tmp_path / "export", "--token", "<new>", "--out", tmp_path / "extended")
    for model in ["export", "extended"]:
        assert results("show", rows, "--row", "all", "--model", tmp_path / model) == expected


def test_output_folders_are_never_overwritten(demo, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    commands = [
        ["demo", tmp_path],
        ["train", demo / "project.json", "--out", tmp_path],
        ["train", demo / "project.json", "--out", tmp_path, "--resume"],
        ["export", demo / "model", "--out", tmp_path],
        ["assemble", "--vision", demo / "model", "--llm", demo / "model", "--out", tmp_path],
    ]
    for command in commands:
        assert "not an empty folder (it holds mine.txt)" in tilewright(*command, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_a_cancelled_command_leaves_nothing_behind(tmp_path):
    writer = subprocess.Popen([BUILD / "bin" / "tilewright", "demo", tmp_path / "demo"], stderr=subprocess.PIPE)
    while not any(tmp_path.iterdir()):
        assert writer.poll() is None
        time.sleep(0.001)
    writer.terminate()
    assert b"cancelled" in writer.communicate()[1]
    assert not any(tmp_path.iterdir())


def test_a_gpu_that_cannot_be_used_is_never_swapped_for_the_cpu(demo, tmp_path):
    refusal = tilewright("train", demo / "project.json", "--device", "cuda:99", "--out", tmp_path / "run", status=1)
    assert "the GPU cannot be used" in refusal.stderr
    assert "--device cpu" in refusal.stderr
    assert not (tmp_path / "run").exists()


def test_a_dry_run_prints_the_plan_and_writes_nothing(demo, tmp_path):
    [plan] = results("train", demo / "project.json", "--dry-run", "--out", tmp_path / "run")
    assert [stage["trains"] for stage in plan["stages"]] == [
        ["projector"],
        ["encoder", "projector"],
        ["encoder", "projector", "decoder"],
    ]
    assert not (tmp_path / "run").exists()


def test_eval_passes_over_plain_text_and_says_so(demo, tmp_path):
    rows = first_rows(demo, tmp_path, 2)
    plain = json.dumps({"text": "A red ring."}) + "\n"
    rows.write_text(plain + rows.read_text())
    options = ["eval", rows, "--model", demo / "model", "--max-new-tokens", 2]
    graded = tilewright(*options, "--json")
    assert json.loads(graded.stdout)["rows"] == 2
    assert "plain text, with no answer to grade: 1" in graded.stderr
    rows.write_text(plain)
    assert "no answer to grade" in tilewright(*options, status=1).stderr

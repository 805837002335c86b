"""A project that trains in a moment, and what tests of its runs read."""

import json
import shutil
import subprocess
import time

from harness import BUILD, CHECKOUT, json_lines

MACHINERY = dict.fromkeys(["seconds", "wait_seconds", "peak_share", "memory_bytes"])


def small_project(folder, stages, repeats=2, **settings):
    """Two datasets, with and without pictures, on a random model of 8,000 parameters."""
    stored = CHECKOUT / "tests/upgrade/0.1.0"
    shutil.copytree(stored / "run/base", folder / "model")
    for picture in stored.glob("*.png"):
        shutil.copy(picture, folder)
    rows = json_lines((stored / "rows.jsonl").read_text())
    for name, has_pictures in [("pictures", True), ("text", False)]:
        write_rows(folder / f"{name}.jsonl", [row for row in rows if bool(row["image"]) == has_pictures])
    project = json.loads((stored / "project.json").read_text())
    datasets = {
        "pictures": {"annotation": "pictures.jsonl", "root": ".", "repeat_time": repeats, "data_augment": True},
        "text": {"annotation": "text.jsonl"},
    }
    project |= {"model": "model", "threads": 1, "val": "", "datasets": datasets, "stages": stages} | settings
    (folder / "project.json").write_text(json.dumps(project))
    return folder / "project.json"


def write_rows(file, rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))


def lines_of(run, name="metrics.jsonl"):
    return json_lines((run / name).read_text())


def steps_logged(run):
    return (run / "metrics.jsonl").read_text().count("\n") if (run / "metrics.jsonl").exists() else 0


def checkpoints_of(run):
    return sorted(run.glob("checkpoints/[0-9]*"))


def outcome(run):
    """All that must not depend on interruptions."""
    files = [*run.glob("checkpoints/*/*.safetensors"), *run.glob("token_losses/*"), run / "samples.jsonl"]
    contents = {str(file.relative_to(run)): file.read_bytes() for file in [*files, run / "generations.jsonl"]}
    return [line | MACHINERY for line in lines_of(run)], contents


def train_until(is_time, *arguments, under=()):
    """An engine that was running when `is_time()` came true, or else has finished."""
    command = list(map(str, [*under, BUILD / "bin" / "tilewright", "train", *arguments]))
    engine = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    while engine.poll() is None and not is_time():
        time.sleep(0.001)
    assert engine.returncode in (None, 0), engine.stderr.read()
    return engine


def tensorboard_events(run):
    """Every event, stage by stage, as TensorBoard's own loader reads it, with nothing purged."""
    from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

    files = sorted(run.glob("tensorboard/*/*"))
    return [(file.parent.name, event) for file in files for event in LegacyEventFileLoader(str(file)).Load()]

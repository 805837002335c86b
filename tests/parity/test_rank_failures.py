"""What several ranks do when one of them dies or fails, when they are steered, and where they listen."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from harness import BUILD, results, tilewright
from test_runs import demo, first_rows, lines_of, train_until  # noqa: F401

ENDLESS = ["--stage", 2, "--steps", 100000, "--device", "cpu", "--dtype", "float32", "--threads", 1, "--set", "val="]
PROMPTLY = 20  # seconds; the limits that a hang would meet are minutes


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def start(demo, tmp_path):  # noqa: F811
    """Starts three ranks on rows of their own. Returns rank 0's process and the others' ids."""
    engines = []

    def started(*options):
        rows = [first_rows(demo, tmp_path, 200), "--model", demo / "model", "--pack-tokens", 512]
        engines.append(train_until(2, tmp_path / "run", *rows, *ENDLESS, "--ranks", 3, *options))
        pid = engines[-1].pid
        return engines[-1], [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    yield started
    for engine in engines:
        engine.kill()


def unequal_rows(source, folder):
    """A long row, which is dealt to rank 0, and a short one. Returns their file and the short one's picture."""
    rows = first_rows(source, folder, 2)
    long, short = map(json.loads, rows.read_text().splitlines())
    long["conversations"][1]["value"] *= 400
    rows.write_text(f"{json.dumps(long)}\n{json.dumps(short)}\n")
    return rows, short["image"]


def ending_of(engine, run):
    """Standard error closes only when every rank has ended."""
    said = engine.communicate(timeout=PROMPTLY)[1]
    return engine.returncode, said, results("status", run)[0]


def listening_addresses(pid):
    inodes = {os.readlink(entry) for entry in Path(f"/proc/{pid}/fd").iterdir() if entry.is_socket()}
    tables = [path.read_text().splitlines()[1:] for path in Path(f"/proc/{pid}/net").glob("tcp*")]
    sockets = [line.split() for table in tables for line in table]
    return [each[1].split(":")[0] for each in sockets if each[3] == "0A" and f"socket:[{each[9]}]" in inodes]


def test_one_machine_listens_on_loopback_alone(start):
    engine, followers = start()
    addresses = [listening_addresses(pid) for pid in [engine.pid, *followers]]
    assert [set(own) for own in addresses] == [{"0100007F"}] * 3
    assert len(addresses[0]) == len(addresses[1]) + 1  # the rendezvous


@pytest.mark.parametrize("pauses", [False, True])
def test_a_killed_rank_ends_the_run_with_the_cause(start, tmp_path, pauses):
    engine, followers = start("--save-every", 1)
    if pauses:
        tilewright("pause", tmp_path / "run")
    os.kill(followers[1], signal.SIGKILL)
    code, said, status = ending_of(engine, tmp_path / "run")
    assert (code, status["state"]) == (1, "failed")
    assert "rank 2 was killed by signal 9" in said.splitlines()[-1]
    assert "rank 2 was killed by signal 9" in status["message"]
    assert status["checkpoints"]


def test_no_rank_outlives_rank_0(start, tmp_path):
    engine, _ = start()
    engine.kill()
    assert ending_of(engine, tmp_path / "run")[0] == -signal.SIGKILL


def test_a_signal_to_any_rank_saves_first(start, tmp_path):
    engine, followers = start()
    os.kill(followers[0], signal.SIGTERM)
    _, _, status = ending_of(engine, tmp_path / "run")
    assert status["state"] == "stopped"
    assert status["checkpoints"][-1]["step"] == lines_of(tmp_path / "run")[-1]["step"]


def test_a_picture_that_only_a_follower_misses_saves_and_names_it(demo, tmp_path):  # noqa: F811
    rows, picture = unequal_rows(demo, tmp_path)
    engine = train_until(2, tmp_path / "run", rows, "--model", demo / "model", *ENDLESS, "--ranks", 2)
    (tmp_path / picture).unlink()
    code, _, status = ending_of(engine, tmp_path / "run")
    assert code == 1
    assert status["message"].startswith("rank 1: ")
    assert picture in status["message"]
    assert status["checkpoints"][-1]["step"] == lines_of(tmp_path / "run")[-1]["step"]


def test_all_redo_a_step_for_which_one_lacks_memory(demo, tmp_path):  # noqa: F811
    rows, _ = unequal_rows(demo, tmp_path)
    options = [rows, "--model", demo / "model", *ENDLESS, "--steps", 3, "--pack-tokens", 2048, "--save-every", 1]
    tilewright("train", *options, "--out", tmp_path / "roomy")
    # A resume does not try the worst pack first, which would make every rank careful.
    run = shutil.copytree(tmp_path / "roomy", tmp_path / "run", symlinks=True)
    for later in sorted((run / "checkpoints").iterdir())[1:]:
        shutil.rmtree(later)

    options += ["--ranks", 2, "--set", "shard_weights=always"]
    plans = [results("train", *options, "--dry-run", "--set", f"recompute_blocks={blocks}")[0] for blocks in (0, 99)]
    between = sum(plan["stages"][0]["memory_bytes"]["total"] for plan in plans) / 2e9
    bold = ["--memory-limit", f"{between:.9f}", "--set", "recompute_blocks=0"]
    tilewright("train", *options, *bold, "--out", run, "--resume")
    assert "out_of_memory" in [event["kind"] for event in lines_of(run, "events.jsonl")]
    for ours, roomy in zip(lines_of(run), lines_of(tmp_path / "roomy"), strict=True):
        assert [ours["loss"], ours["grad_norm"]] == pytest.approx([roomy["loss"], roomy["grad_norm"]], rel=1e-5)


def test_sharded_weights_are_paused_asked_and_steered(start, tmp_path):
    run = tmp_path / "run"
    engine, _ = start("--set", "shard_weights=always")
    tilewright("pause", run)
    tilewright("save", run)
    question = ["--image", next((tmp_path / "images").iterdir()), "--prompt", "What?", "--max-new-tokens", 4]
    [paused] = results("chat", "--model", run, *question)
    [saved] = results("chat", "--model", max((run / "checkpoints").iterdir()), *question, "--dtype", "float32")
    assert paused["token_ids"] == saved["token_ids"]

    done = len(lines_of(run))
    tilewright("steer", run, "--drop-rows", "0-49")
    tilewright("continue", run)
    while engine.poll() is None and (run / "metrics.jsonl").read_text().count("\n") < done + 4:
        time.sleep(0.05)
    tilewright("stop", run)
    assert ending_of(engine, run)[2]["state"] == "stopped"
    assert min(row for step in lines_of(run, "samples.jsonl")[done:] for pack in step["packs"] for row in pack) >= 50


def test_a_launchers_rank_that_dies_ends_the_others(demo, tmp_path):  # noqa: F811
    world = os.environ | {"WORLD_SIZE": "3", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port())}
    command = [
        BUILD / "bin" / "tilewright",
        "train",
        demo / "project.json",
        *map(str, ENDLESS),
        "--out",
        tmp_path / "run",
    ]
    ranks = [subprocess.Popen(command, env=world | {"RANK": rank}, stderr=subprocess.PIPE, text=True) for rank in "012"]
    while ranks[0].poll() is None and not (tmp_path / "run" / "samples.jsonl").exists():
        time.sleep(0.05)
    ranks[1].kill()
    said = [rank.communicate(timeout=PROMPTLY)[1] for rank in ranks]
    assert "rank 1 has ended or cannot be reached" in said[0].splitlines()[-1]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"WORLD_SIZE": "2"}, "lacks RANK"),
        ({"WORLD_SIZE": "2", "RANK": "2"}, "RANK must be a whole number from 0 to 1"),
        ({"WORLD_SIZE": "2", "RANK": "0", "MASTER_PORT": "1"}, "lacks MASTER_ADDR"),
    ],
)
def test_an_incomplete_environment_is_refused(demo, tmp_path, variables, cause):  # noqa: F811
    refusal = tilewright(
        "train", demo / "project.json", "--out", tmp_path / "run", env=os.environ | variables, status=2
    )
    assert cause in refusal.stderr

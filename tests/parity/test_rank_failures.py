"""What several ranks do when one of them dies or fails, when they are steered, and where they listen."""

import json
import os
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
    rows = first_rows(demo, tmp_path, 2)
    lines = [json.loads(line) for line in rows.read_text().splitlines()]
    lines[0]["conversations"][1]["value"] *= 40  # the costlier row is rank 0's
    rows.write_text("".join(json.dumps(line) + "\n" for line in lines))
    engine = train_until(2, tmp_path / "run", rows, "--model", demo / "model", *ENDLESS, "--ranks", 2)
    (tmp_path / lines[1]["image"]).unlink()
    code, _, status = ending_of(engine, tmp_path / "run")
    assert code == 1
    assert status["message"].startswith("rank 1: ")
    assert lines[1]["image"] in status["message"]
    assert status["checkpoints"][-1]["step"] == lines_of(tmp_path / "run")[-1]["step"]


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
    command = [BUILD / "bin" / "tilewright", "train", demo / "project.json", *map(str, ENDLESS), "--out", tmp_path / "run"]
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
    refusal = tilewright("train", demo / "project.json", "--out", tmp_path / "run", env=os.environ | variables, status=2)
    assert cause in refusal.stderr

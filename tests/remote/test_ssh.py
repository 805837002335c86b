"""Runs on another machine, through a real sshd."""

import contextlib
import json
import os
import pty
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import psutil
import pytest
from conftest import eventually
from harness import BUILD, CHECKOUT, json_lines, results, tilewright
from small_runs import checkpoints_of, steps_logged

STORED = CHECKOUT / "tests/upgrade/0.1.0"
ENDLESS = ("--stage", "1", "--steps", 10**6)
HOSTILE = "-a b'c\"d\\ $(touch made) `touch made`;! *\nx"


@contextlib.contextmanager
def following(address):
    with subprocess.Popen(
        [BUILD / "tests/run_probe", address], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as probe:

        def ask(request="refresh"):
            print(request, file=probe.stdin, flush=True)
            return json.loads(probe.stdout.readline())

        yield ask


@pytest.fixture
def project(server):
    """On the host. Whatever engine a test leaves is ended."""
    shutil.copytree(STORED, server.home / "data")
    yield server.home / "data/project.json"
    for process in psutil.process_iter(["name", "cwd"]):
        if process.info["name"].startswith("tilewright") and process.info["cwd"] == str(server.home):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def goes_on(run):
    steps = steps_logged(run)
    eventually(lambda: steps_logged(run) > steps + 2)


def test_bundle_train_follow_steer_and_branch(server, project, tmp_path):
    tilewright("bundle", project, "--out", server.home / "bundle")
    shutil.rmtree(project.parent)
    said = tilewright("train", "gpu:bundle", "--out", "gpu:~/my run", "--detach", *ENDLESS)
    run, address = server.home / "my run", "gpu:my run"
    assert f"tilewright open 'gpu:{run}'" in said.stdout
    assert "Device: CPU" in said.stderr

    with following(address) as ask:
        assert ask()["state"] == "running"
        mirror = Path(ask()["folder"])
        assert server.log().count("Accepted publickey") == 1
        server.stop()
        assert "connection was lost" in ask()["error"]
        assert "cannot be reached" in eventually(lambda: ask().get("error"))
        goes_on(run)
        server.start()
        eventually(lambda: "error" not in ask())

        assert results("pause", address)[0]["state"] == "paused"
        tilewright("steer", address, "--lr", "0.001")
        tilewright("save", address)
        seen = ask()
        assert seen["state"] == "paused"
        assert seen["checkpoints"] == [each.name for each in checkpoints_of(run)]
        for name in ("metrics.jsonl", "events.jsonl", "base/tokenizer.json"):
            assert (mirror / name).read_bytes() == (run / name).read_bytes()
        assert not [*mirror.rglob("*.safetensors"), *mirror.rglob("samples.jsonl")]

        rows = ask("step 0 2")["rows"]
        with following(run) as ask_here:
            assert rows == ask_here("step 0 2")["rows"]
        assert all(row["token_losses"] for row in rows)
        assert any(row["tiles"] for row in rows)
        assert ask("step 0 999999")["rows"] == []

        picture = shutil.copy(STORED / "1-0.png", tmp_path)
        options = ("--max-new-tokens", 4)
        expected = results("chat", "--model", run, "--image", picture, "--prompt", "Hi", *options)[0]
        assert results("chat", "--model", address, "--image", picture, "--prompt", "Hi", *options) == [expected]
        requests = [{"prompt": "Hi", "images": [str(tmp_path / "absent")]}, {"prompt": "Hi", "images": [picture]}]
        replies = results("chat", f"--model={address}", *options, input="".join(json.dumps(r) + "\n" for r in requests))
        assert "absent" in replies[0]["error"]
        assert replies[-1] == expected

        tilewright("continue", address)
        assert results("stop", address)[0]["state"] == "stopped"
        assert eventually(lambda: ask()["state"] == "stopped")
        eventually(lambda: "stopped after saving" in (run / "engine.log").read_text())

    assert "must lie there too" in tilewright("branch", address, "--out", "twig", status=2).stderr
    tilewright("branch", address, "--out", "gpu:twig")
    tilewright("train", "gpu:twig", "--resume", "--detach")
    assert results("status", "gpu:twig")[0]["state"] == "running"


@pytest.mark.parametrize("name", ["run", HOSTILE])
def test_the_mirror_follows_cuts_and_removals(server, name):
    run = shutil.copytree(STORED / "run", server.home / name)
    (server.home / "banner").write_text("Welcome\n")
    lines = [f'{{"step": {step}, "padding": "{"x" * 100}"}}\n' for step in range(40_000)]
    other = [line.replace("x", "y") for line in lines]
    versions = [lines[:100], lines, lines[:39_000], lines[:20_000] + other[20_000:], other[:5], [], lines[:1]]
    for pair in (versions[:4], versions[4:]):  # the second follower finds the first one's mirror
        with following(f"gpu:{name}") as ask:
            for version in pair:
                (run / "metrics.jsonl").write_text("".join(version))
                seen = ask()
                assert (Path(seen["folder"]) / "metrics.jsonl").read_text() == "".join(version)
    with following(f"gpu:{name}") as ask:
        assert len(ask()["checkpoints"]) == 2
        shutil.rmtree(run / "checkpoints/01-step-000000003")
        assert len(ask()["checkpoints"]) == 1
    assert not list(server.folder.rglob("made"))


def test_words_reach_the_host_as_they_are(server):
    shutil.copytree(STORED / "run", server.home / HOSTILE)
    assert results("status", f"gpu:{HOSTILE}")[0]["run"].endswith(HOSTILE)
    assert not list(server.folder.rglob("made"))


@pytest.mark.parametrize("host", ["-oProxyCommand=true", "me@-p1", "a;b", "a b", "$(true)", "me@"])
def test_a_host_is_only_a_name(server, host):
    for command in ("status", "open"):
        assert "is no host name" in tilewright(command, "--", f"{host}:run", status=2).stderr
    assert server.calls() == 0


def test_a_file_contacts_no_host(server, project):
    contents = json.loads(project.read_text())
    for changed in ({"model": "gpu:run"}, {"datasets": {"far": {"annotation": "gpu:rows.jsonl"}}}):
        project.write_text(json.dumps(contents | changed))
        assert "gpu:r" in tilewright("check", project, status=1).stderr
    tilewright("chat", "--unknown", "--prompt", "gpu:run", status=2)
    shutil.copytree(STORED / "run", server.home / "gpu:run")
    assert results("status", "gpu:run", cwd=server.home)[0]["state"] == "stopped"
    assert server.calls() == 0


@pytest.mark.parametrize(
    ("address", "cause", "tries_again"),
    [
        ("bare:run", "there is no tilewright there", True),
        ("stranger:run", "the login was refused", False),
        ("impostor:run", "does not know this host's key", False),
    ],
)
def test_failures_name_their_cause(server, address, cause, tries_again):
    assert cause in tilewright("status", address, status=1).stderr
    with following(address) as ask:
        assert cause in ask()["error"]
        calls = server.calls()
        assert cause in ask()["error"]
        assert (server.calls() > calls) == tries_again


def test_a_program_elsewhere_and_a_folder_without_a_run(server, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_REMOTE_PROGRAM", "~/home/.local/bin/tilewright")
    with following("bare:nothing") as ask:
        assert ask()["error"] == f"bare: there is no run in {server.folder}/nothing"


def text(value):
    return struct.pack("<Q", len(value)) + value


def listing(name):
    return b"tilewright-relay 1\n" + text(b"\1\0" + text(b"{}") + struct.pack("<Q", 1) + text(name) + bytes(16))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        *[(listing(name), "no part of a run") for name in (b"../metrics.jsonl", b"base/../../a.json", b"lock", b"")],
        (listing(b"/metrics.jsonl"), "no part of a run"),
        (listing(b"checkpoints/../progress.json"), "no part of a run"),
        (b"tilewright-relay 1\n" + text(b"\1\0" + b"\xff" * 8), "damaged"),
        (b"tilewright-relay 1\n" + b"\xff" * 8, "longer than"),
        (b"tilewright-relay 99\n", "another version"),
    ],
)
def test_wrong_answers_write_nothing(server, answer, cause):
    (server.home / "banner").write_bytes(answer)  # comes before the true relay's greeting, and so takes its place
    with following("gpu:run") as ask:
        assert cause in ask()["error"]
    assert [file.name for file in (server.folder / "cache").rglob("*") if file.is_file()] == [".turn"]


def test_a_detached_run_outlives_its_terminal(server, project):
    run = server.home / "run"
    shell, terminal = pty.fork()
    if shell == 0:
        os.chdir(server.home)
        line = [BUILD / "bin/tilewright", "train", project, "--out", run, "--detach", *map(str, ENDLESS)]
        os.execv("/bin/sh", ["sh", "-c", '"$@"; exec cat', "sh", *line])
    os.read(terminal, 1)  # the engine has begun, and the command has not returned yet
    os.close(terminal)
    assert os.WTERMSIG(os.waitpid(shell, 0)[1]) == signal.SIGHUP
    goes_on(run)
    assert "Device: CPU" in (run / "engine.log").read_text()

    refusal = tilewright("train", run, "--resume", "--detach", status=1).stderr
    assert refusal.strip().split("\n")[-1] not in (run / "engine.log").read_text()
    assert results("stop", run)[0]["state"] == "stopped"


def test_detach_reports_refusals_and_short_runs(server, project):
    run = server.home / "run"
    assert "--lr" in tilewright("train", project, "--out", run, "--detach", "--lr", "fast", status=2).stderr
    assert "absent" in tilewright("train", project, "--out", run, "--detach", "--model", "./absent", status=1).stderr
    assert "--dry-run" in tilewright("train", project, "--dry-run", "--detach", status=2).stderr
    assert not run.exists()
    said = tilewright("train", project, "--out", run, "--detach", "--stage", "1", "--steps", 1, "--json")
    assert json_lines(said.stdout)[0]["log"] == str(run / "engine.log")
    eventually(lambda: '"run"' in (run / "engine.log").read_text())

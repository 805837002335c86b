"""A run that is paused, talked to, changed and branched from the command line."""

import json
import os
import shutil
import signal
import socket
import subprocess
from collections import Counter

import pytest
from harness import BUILD, CHECKOUT, json_lines, results, tilewright
from test_runs import lines_of, outcome, train_until

STEPS = 60
ROWS = 40  # of each dataset
OPTIONS = ["--stage", 2, "--steps", STEPS, "--pack-tokens", 300, "--device", "cpu", "--threads", 1]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo's project, cut down to its first rows."""
    folder = tmp_path_factory.mktemp("demo")
    tilewright("demo", folder)
    for name in ["captions.jsonl", "questions.jsonl"]:
        (folder / name).write_text("".join((folder / name).read_text().splitlines(keepends=True)[:ROWS]))
    project = json.loads((folder / "project.json").read_text())
    del project["val"]
    (folder / "project.json").write_text(json.dumps(project))
    return folder


@pytest.fixture(scope="module")
def parent(demo):
    """Far deeper than the path of a socket may be."""
    run = demo / ("deep" * 40) / "parent"
    tilewright("train", demo / "project.json", *OPTIONS, "--save-every", 20, "--out", run)
    return run


@pytest.fixture
def start():
    """Starts a run and pauses it once it has logged some steps."""
    engines = []

    def paused(steps, run, *arguments):
        engines.append(train_until(steps, run, *arguments))
        [status] = results("pause", run)
        assert status["state"] == "paused"
        return engines[-1], status["step"]

    yield paused
    for engine in engines:
        with engine:
            engine.kill()


def finish(engine, run):
    tilewright("continue", run)
    said = engine.communicate()[1]
    assert engine.returncode == 0, said


def address_of(run):
    return f"\0tilewright-run-{run.stat().st_dev:x}-{run.stat().st_ino:x}-{(run / 'socket').read_text()}"


def rows_by_step(run):
    return {line["step"]: [row for pack in line["packs"] for row in pack] for line in lines_of(run, "samples.jsonl")}


def trained_branch(parent, branch, *arguments):
    [made] = results("branch", parent, "--out", branch, *arguments)
    tilewright("train", branch, "--resume")
    return made


def test_pausing_saving_and_chatting_change_no_bit(demo, parent, start):
    run = parent.with_name("paused")
    engine, step = start(3, run, demo / "project.json", *OPTIONS)
    picture = json_lines((demo / "questions.jsonl").read_text())[0]["image"]
    turns = [{"prompt": "What is this?", "images": [picture]}, {"prompt": "And why?", "temperature": 1, "seed": 5}]
    talk = {"input": "".join(json.dumps(turn) + "\n" for turn in turns), "cwd": demo}
    live = results("chat", "--model", run, "--max-new-tokens", 6, **talk)  # there is no checkpoint to load
    assert (
        "no-such.png" in tilewright("chat", "--model", run, "--image", "no-such.png", "--prompt", "?", status=1).stderr
    )

    [status] = results("save", run)
    assert (status["state"], status["step"], len(lines_of(run))) == ("paused", step, step)
    assert status["loss"] == lines_of(run)[-1]["loss"]
    assert min(status["tokens_per_second"], status["seconds_left"]) > 0
    [checkpoint] = status["checkpoints"]
    assert live == results("chat", "--model", checkpoint["path"], "--device", "cpu", "--max-new-tokens", 6, **talk)
    assert any("delta" in line for line in live)
    assert live[-1]["cached_tokens"] > 0

    finish(engine, run)
    assert outcome(run) == outcome(parent)
    assert [event["kind"] for event in lines_of(run, "events.jsonl")] == ["paused", "saved", "continued"]
    assert "has finished" in tilewright("pause", run, status=1).stderr


def test_a_chat_goes_on_in_a_later_pause(demo, tmp_path, start):
    run = tmp_path / "run"
    start(1, run, demo / "project.json", *OPTIONS, "--steps", 100000)
    command = [BUILD / "bin" / "tilewright", "chat", "--model", run, "--json", "--max-new-tokens", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as chat:

        def ask():
            print(json.dumps({"prompt": "Hello"}), file=chat.stdin, flush=True)
            return next(line for line in map(json.loads, chat.stdout) if "delta" not in line)

        first = ask()
        tilewright("continue", run)
        assert "not paused" in ask()["error"]
        tilewright("pause", run)
        later = ask()
        assert later["prompt_tokens"] > first["prompt_tokens"]
        assert later["cached_tokens"] == 0  # those of the old weights would be wrong
        [status] = results("stop", run)
        assert (status["state"], status["checkpoints"][-1]["step"]) == ("stopped", status["step"])
        assert "has ended" in ask()["error"]


def test_changes_hold_from_their_step_also_after_a_kill(demo, parent, tmp_path, start):
    run, planned = tmp_path / "run", rows_by_step(parent)
    engine, step = start(3, run, demo / "project.json", *OPTIONS)
    dropped = {planned[step + 1][0], planned[step + 2][0]}  # the loader has read them already
    tilewright("steer", run, "--lr", 1e-5, "--drop-rows", ",".join(map(str, dropped)))
    tilewright("continue", run, "--no-wait")
    [restoring] = results("steer", run, "--restore-rows", min(dropped))[0]["events"]  # in the middle of a step
    killed = tmp_path / "killed"
    engine.send_signal(signal.SIGSTOP)
    shutil.copytree(run, killed)  # what kill -9 would leave
    engine.send_signal(signal.SIGCONT)
    engine.communicate()

    expected = Counter()
    for number, rows in planned.items():
        gone = set() if number <= step else dropped if number <= restoring["step"] else {max(dropped)}
        expected.update(row for row in rows if row not in gone)
    trained = rows_by_step(run)
    assert Counter(row for rows in trained.values() for row in rows) == expected
    peak, rates = lines_of(parent)[2]["lr"], {line["step"]: line["lr"] for line in lines_of(parent)}
    for line in lines_of(run):
        assert line["lr"] == pytest.approx(rates[line["step"]] * (1e-5 / peak if line["step"] > step else 1))

    assert results("status", killed)[0]["state"] == "failed"
    tilewright("train", killed, "--resume")
    assert outcome(killed) == outcome(run)


def test_a_branch_without_changes_equals_its_parent_and_outlives_it(parent, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert trained_branch(parent, first, "--before", "2:40")["step"] == 20
    assert outcome(first) == outcome(parent)
    assert (first / "base/model.safetensors").samefile(parent / "base/model.safetensors")

    tilewright("branch", first, "--out", second, "--from", "2:39")
    assert lines_of(second) == lines_of(parent)[:20]
    assert results("status", second)[0]["parent"] == str(first)
    shutil.rmtree(first)
    tilewright("train", second, "--resume", "--save-every", 5)
    assert outcome(second) == outcome(parent)
    assert 20 in [checkpoint["step"] for checkpoint in results("status", second)[0]["checkpoints"]]


def test_steps_stay_full_when_most_rows_are_dropped(parent, tmp_path):
    run = tmp_path / "run"
    assert trained_branch(parent, run, "--before", "2:7", "--drop-dataset", "questions")["step"] == 0
    planned, trained = rows_by_step(parent), rows_by_step(run)
    for step in trained:  # the same rows in the same order, up to each step
        before = [[row for each, rows in run.items() if each <= step for row in rows] for run in (planned, trained)]
        assert [row for row in before[0] if row < ROWS] == before[1]
    assert len(trained) < 0.8 * STEPS
    assert sum(line["tokens"] for line in lines_of(run)) / len(trained) > 150
    assert results("status", run)[0]["state"] == "finished"
    assert "joined" in tilewright("explain", run, "--step", min(planned.keys() - trained.keys()), status=1).stderr

    assert [
        event["kind"] for event in results("branch", run, "--out", tmp_path / "a", "--from", "start")[0]["events"]
    ] == [
        "drop",
        "branched",
    ]
    trained_branch(run, tmp_path / "b", "--from", "start", "--forget-changes")
    assert outcome(tmp_path / "b") == outcome(parent)


def test_a_branch_takes_the_edits_made_since(demo, parent, tmp_path):
    planned = rows_by_step(parent)
    dropped, rewritten = planned[21][0], planned[25][0]
    try:
        tilewright("curate", "drop", demo / "project.json", "--rows", dropped)
        tilewright("curate", "replace", demo / "project.json", "--rows", rewritten, "--find", "e", "--with", "e e e")
        tokens = [
            len(results("show", data / "project.json", "--row", rewritten)[0]["input_ids"]) for data in (parent, demo)
        ]
        tilewright("branch", parent, "--out", tmp_path / "run", "--from", "2:20", "--take-edits")
        for run, is_told in [(parent, True), (tmp_path / "run", False)]:
            said = tilewright("train", demo / "project.json", *OPTIONS, "--out", run, "--resume", "--dry-run").stderr
            assert ("--edits-from" in said) == is_told
    finally:
        (demo / "project.json.edits").unlink()
    assert "drop 1 row and rewrite 1" in tilewright("train", tmp_path / "run", "--resume").stderr
    trained = rows_by_step(tmp_path / "run")
    assert all(dropped not in rows for step, rows in trained.items() if step > 20)
    assert trained[25] == planned[25]
    counts = [
        next(line["tokens"] for line in lines_of(run) if line["step"] == 25) for run in (parent, tmp_path / "run")
    ]
    assert counts[1] - counts[0] == planned[25].count(rewritten) * (tokens[1] - tokens[0]) > 0


def test_wrong_changes_are_refused_and_leave_no_trace(parent, tmp_path):
    run = tmp_path / "run"
    tilewright("branch", parent, "--out", run)
    events = (run / "events.jsonl").read_text()
    for arguments, status, cause in [
        ([], 2, "needs a change"),
        (["--lr", -1], 2, "--lr"),
        (["--lr", 1e-3, "--drop-dataset", "nope"], 1, "captions, questions"),
        (["--drop-rows", 2 * ROWS], 1, f"no row {2 * ROWS}"),
        (["--drop-rows", "3-1"], 2, "backwards"),
        (["--restore-rows", 3], 1, "dropped"),
        (["--drop-dataset", "questions", "--drop-rows", f"0-{ROWS - 1}"], 1, "without rows"),
    ]:
        assert cause in tilewright("steer", run, *arguments, status=status).stderr
    assert (run / "events.jsonl").read_text() == events
    assert "--resume" in tilewright("continue", run, status=1).stderr
    assert "branch" in tilewright("steer", parent, "--lr", 1, status=1).stderr
    assert "no run" in tilewright("status", tmp_path, status=1).stderr
    for point in ["7:1", "2:61", "2:x"]:
        tilewright("branch", parent, "--out", tmp_path / "other", "--from", point, status=2)
    tilewright("branch", parent, "--out", tmp_path / "other", "--drop-dataset", "nope", status=1)
    assert list(tmp_path.iterdir()) == [run]


def test_a_resume_names_what_changed_and_keeps_the_validation_edits(demo, tmp_path):
    for name in ["captions.jsonl", "questions.jsonl"]:
        shutil.copy(demo / name, tmp_path)
    rows, held, run = tmp_path / "questions.jsonl", tmp_path / "captions.jsonl", tmp_path / "run"
    shutil.copytree(demo / "images", tmp_path / "images", copy_function=os.link)
    home = {"env": os.environ | {"XDG_DATA_HOME": str(tmp_path / "home")}}
    model = ["--model", demo / "model"]
    tilewright("curate", "drop", held, *model, "--rows", "0-9", **home)
    tilewright("train", rows, *model, *OPTIONS, "--steps", 2, "--val", held, "--out", run, **home)
    tilewright("curate", "drop", held, *model, "--rows", "10-29", **home)
    for name in ["again", "broken"]:
        tilewright("branch", run, "--out", tmp_path / name)
    tilewright("train", tmp_path / "again", "--resume", **home)
    assert lines_of(tmp_path / "again")[-1]["val_loss"] == lines_of(run)[-1]["val_loss"]

    def refusal():
        return tilewright("train", tmp_path / "broken", "--resume", status=1).stderr

    text = rows.read_text()
    rows.write_text(text.replace("colour", "hue", 1))
    assert f"dataset questions ({rows}) has rows that were changed" in refusal()
    rows.write_text(text + text)
    assert f"has {2 * ROWS} rows, and had {ROWS}" in refusal()
    rows.write_text(text)
    picture = json_lines(text)[5]["image"]
    (tmp_path / picture).unlink()
    assert picture in refusal()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_another_user_gets_no_answer(demo, tmp_path, start):
    run = tmp_path / "run"
    start(1, run, demo / "project.json", *OPTIONS, "--steps", 100000)
    address = address_of(run)

    def answer_to(user):
        with socket.socket(socket.AF_UNIX) as connection:
            os.seteuid(user)
            try:
                connection.connect(address)
                connection.sendall(b'{"order": "continue"}\n')
                return connection.recv(1000)
            except (BrokenPipeError, ConnectionResetError):
                return b""
            finally:
                os.seteuid(0)

    assert answer_to(65534) == b""
    assert results("status", run)[0]["state"] == "paused"
    assert answer_to(0) != b""


def test_holding_the_last_engines_name_does_not_keep_a_run_from_being_steered(demo, tmp_path, start):
    run = tmp_path / "run"
    engine, step = start(1, run, demo / "project.json", *OPTIONS, "--steps", 100000)
    address = address_of(run)
    tilewright("stop", run)
    engine.wait()
    with socket.socket(socket.AF_UNIX) as holder:
        holder.bind(address)
        start(step + 1, run, run, "--resume")


def test_a_run_of_the_first_format_is_steered_and_branched(tmp_path):
    run = shutil.copytree(CHECKOUT / "tests/upgrade/0.1.0", tmp_path / "stored") / "run"
    step = results("status", run)[0]["step"]
    tilewright("branch", run, "--out", run.with_name("branch"))
    assert results("steer", run, "--drop-rows", 0)[0]["events"][0]["step"] == step
    assert json.loads((run / "run.json").read_text())["version"] == 3  # older programs would miss the change
    for each, has_row in [(run, False), (run.with_name("branch"), True)]:
        tilewright("train", run.with_name("project.json"), "--out", each, "--resume")
        assert any(0 in rows for number, rows in rows_by_step(each).items() if number > max(step, 3)) == has_row
    tilewright("train", run, "--resume")  # it now knows where its data has moved

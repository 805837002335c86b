"""A run's plan of memory and disk against what it then takes, and runs that really run out of memory."""

import json
import re
import shlex
import shutil

import pytest
from harness import json_lines, results, tilewright
from small_runs import checkpoints_of, lines_of, small_project, write_rows


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo's model on 60 of its rows, of which every tenth has a long answer."""
    folder = tmp_path_factory.mktemp("fit") / "demo"
    tilewright("demo", folder)
    rows = json_lines((folder / "captions.jsonl").read_text())[:60]
    for row in rows[::10]:
        row["conversations"][-1]["value"] = " ".join([row["conversations"][-1]["value"]] * 40)
    write_rows(folder / "rows.jsonl", rows)
    return [folder / "rows.jsonl", "--model", folder / "model", "--pack-tokens", 1024, "--threads", 1]


def plan_of(*arguments):
    return results("train", *arguments, "--dry-run")[0]


def limit(size):
    return ["--memory-limit", f"{size / 1e9:.9f}"]


def least_bytes(*arguments):
    refusal = tilewright("train", *arguments, *limit(1000), "--dry-run", status=1).stderr
    return float(re.search(r"at least ([\d.]+) MB", refusal)[1]) * 1e6


def limit_that_needs_recomputation(*arguments):
    return limit(least_bytes(*arguments) + 1.5e6)


def shortages_of(run):
    events = lines_of(run, "events.jsonl") if (run / "events.jsonl").exists() else []
    return [event["step"] for event in events if event["kind"] == "out_of_memory"]


@pytest.mark.parametrize(("stage", "dtype"), [("1", "float32"), ("2", "bfloat16"), ("lora", "float32")])
def test_the_plan_is_within_a_tenth_of_what_the_run_takes(demo, tmp_path, stage, dtype):
    options = [*demo, "--stage", stage, "--dtype", dtype, "--steps", 5, "--save-every", 1, "--set", "sample_rows=0"]
    plan = results("train", *options, "--out", tmp_path / "run")[0]
    memory, disk = plan["stages"][0]["memory_bytes"], plan["disk_bytes"]
    assert memory["total"] == sum(size for part, size in memory.items() if part not in ("total", "free"))
    assert memory["total"] == pytest.approx(max(line["memory_bytes"] for line in lines_of(tmp_path / "run")), rel=0.1)

    def size_of(folder):
        return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())

    assert disk["base"] == pytest.approx(size_of(tmp_path / "run/base"), rel=0.1)
    assert disk["stage_ends"] == pytest.approx(size_of(checkpoints_of(tmp_path / "run")[-1]), rel=0.1)
    assert disk["total"] / 2 < size_of(tmp_path / "run") <= disk["total"]


def test_the_plan_is_for_a_ranks_share_of_a_pack(demo, tmp_path):
    """On rows of one size, so that no step is much fuller than another."""
    rows = json_lines(demo[0].read_text())
    write_rows(demo[0].with_name("short.jsonl"), [row for number, row in enumerate(rows) if number % 10])
    options = [demo[0].with_name("short.jsonl"), *demo[1:], "--stage", "2", "--dtype", "float32", "--steps", 3]
    plan = results("train", *options, "--ranks", 2, "--set", "sample_rows=0", "--out", tmp_path / "run")[0]
    peak = max(line["memory_bytes"] for line in lines_of(tmp_path / "run"))
    assert plan["stages"][0]["memory_bytes"]["total"] == pytest.approx(peak, rel=0.1)


def test_the_metrics_have_the_memory_of_the_fullest_rank(tmp_path):
    """Rank 0 is dealt the longest row, and rank 1 all the others."""
    settings = {"datasets": {"text": {"annotation": "text.jsonl"}}, "pack_tokens": 2000, "sample_rows": 0}
    project = small_project(tmp_path, [{"stage": "2", "steps": 1}], **settings)
    peaks = []
    for lengths in [[102, 101], [102, 101, 100]]:
        turns = [[{"from": "human", "value": "what"}, {"from": "gpt", "value": "ZQ#" * count}] for count in lengths]
        write_rows(tmp_path / "text.jsonl", [{"conversations": pair} for pair in turns])
        tilewright("train", project, "--out", tmp_path / f"run{len(lengths)}", "--ranks", 2)
        peaks.append(lines_of(tmp_path / f"run{len(lengths)}")[0]["memory_bytes"])
    assert peaks[1] > 1.2 * peaks[0]


def test_a_step_that_runs_out_is_redone_to_the_same_gradient(demo, tmp_path):
    options = [*demo, "--stage", "2", "--dtype", "float32", "--steps", 6, "--packs-per-step", 2, "--lr", 1e-3]
    tight = limit_that_needs_recomputation(*options)
    runs = {name: tmp_path / name for name in ["roomy", "planned", "tried", "surprised"]}
    tilewright("train", *options, "--out", runs["roomy"], "--save-every", 1, "--keep-last", 9)

    plan = results("train", *options, *tight, "--out", runs["planned"])[0]["stages"][0]
    assert sum(plan["recomputed_blocks"].values()) > 0
    assert shortages_of(runs["planned"]) == []

    bold = [*tight, "--set", "recompute_blocks=0"]
    tilewright("train", *options, *bold, "--out", runs["tried"])
    assert shortages_of(runs["tried"]) == [0]

    shutil.copytree(runs["roomy"], runs["surprised"], symlinks=True)
    for later in checkpoints_of(runs["surprised"])[1:]:
        shutil.rmtree(later)
    tilewright("train", *options, *bold, "--out", runs["surprised"], "--resume")
    (step,) = shortages_of(runs["surprised"])  # once: later steps remember
    assert step > 0

    for run in list(runs.values())[1:]:
        assert lines_of(run)[-1]["memory_bytes"] <= float(tight[1]) * 1e9
        for line, roomy in zip(lines_of(run), lines_of(runs["roomy"]), strict=True):
            for figure in ["loss", "grad_norm", "tokens"]:
                assert line[figure] == pytest.approx(roomy[figure], rel=1e-4)


def test_rows_that_a_run_has_dropped_need_no_memory(demo, tmp_path):
    options = [*demo, "--stage", "2", "--dtype", "float32", "--steps", 3, "--set", "sample_rows=0"]
    tight = limit(least_bytes(*options) - 2e5)
    tilewright("train", *options, "--out", tmp_path / "run")
    tilewright("branch", tmp_path / "run", "--out", tmp_path / "branch", "--from", "start")
    assert "largest row" in tilewright("train", tmp_path / "branch", "--resume", *tight, status=1).stderr
    tilewright("steer", tmp_path / "branch", "--drop-rows", "0,10,20,30,40,50")
    tilewright("train", tmp_path / "branch", "--resume", *tight)


def test_a_finished_stage_needs_no_memory(demo, tmp_path):
    project = {"datasets": {"rows": {"annotation": str(demo[0]), "root": str(demo[0].parent)}}, "sample_rows": 0}
    project["stages"] = [{"stage": "2", "steps": 1}, {"stage": "1", "steps": 2}]
    template = json.loads(demo[0].with_name("project.json").read_text())
    (tmp_path / "project.json").write_text(json.dumps(template | project | {"val": ""}))
    options = [tmp_path / "project.json", *demo[1:], "--dtype", "float32"]
    tight = limit(least_bytes(*options) - 2e5)
    tilewright("train", *options, "--out", tmp_path / "run")
    for name, step, status in [("early", "start", 1), ("late", "2:1", 0)]:
        tilewright("branch", tmp_path / "run", "--out", tmp_path / name, "--from", step)
        tilewright("train", tmp_path / name, "--resume", *tight, status=status)


def test_a_refusal_names_settings_that_fit(demo, tmp_path):
    options = [*demo, "--stage", "2", "--dtype", "float32", "--steps", 3]
    state = plan_of(*options)["stages"][0]["state_bytes"]
    offered = set()
    for index, size in enumerate([state + 2e6, 0.9 * state]):
        refusal = tilewright("train", *options, *limit(size), "--out", tmp_path / "refused", status=1).stderr
        assert not (tmp_path / "refused").exists()
        for number, remedy in enumerate(refusal.split("It fits with ")[1].split("; or with ")):
            words = shlex.split(re.sub(r"\(.*\)", "", remedy))
            offered.add(words[0])
            tilewright("train", *options, *limit(size), *words, "--out", tmp_path / f"{index}-{number}")
    assert offered >= {"--max-length", "--set", "--ranks"}
    assert "No setting makes it fit" in tilewright("train", *options, *limit(1000), "--dry-run", status=1).stderr


def test_a_dry_run_plans_for_a_gpu_that_is_not_there(demo):
    plan = plan_of(*demo, "--device", "cuda", "--memory-limit", 9000)
    assert "bfloat16" in plan["device"]
    assert plan["stages"][2]["memory_bytes"]["free"] == pytest.approx(9000e9, rel=1e-3)
    assert plan["stages"][2]["memory_bytes"]["masters"] == 4 * plan["stages"][2]["trained_parameters"]


def test_checkpoints_that_cannot_fit_the_disk_are_refused(demo):
    many = ["--stage", "2", "--steps", 10**7, "--keep-last", 10**6, "--dry-run"]
    if shutil.disk_usage(".").free > 5e12:
        pytest.skip("this disk would hold a million checkpoints")
    assert "may grow to" in tilewright("train", *demo, *many).stderr
    assert "lower --keep-last" in tilewright("train", *demo, *many, "--save-every", 1, status=1).stderr

"""What each release stored still opens whole.

Each folder here was written by the release that it is named for, and is never changed: a project on a tiny random
model, its run stopped in mid-stage, that run's `score`, and the metrics of the same run without a stop. From 0.2.0
on the project has edits and a column of scores, and the stopped stage trains adapters.
"""

import shutil
from pathlib import Path

import pytest
from harness import json_lines, results, tilewright

RELEASES = sorted(folder for folder in Path(__file__).parent.iterdir() if (folder / "project.json").exists())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def column(file, key):
    return [line.get(key) for line in json_lines(file.read_text())]


def check_scores(stored, model):
    scores = results("score", stored / "project.json", "--model", model)
    for score, expected in zip(scores, column(stored / "scores.jsonl", "token_losses"), strict=True):
        assert score["token_losses"] == pytest.approx(expected, abs=1e-4)


def test_a_run_scores_as_it_did_and_so_does_its_export(stored, tmp_path):
    check_scores(stored, stored / "run")
    tilewright("export", stored / "run", "--out", tmp_path / "export")
    check_scores(stored, tmp_path / "export")


def test_a_stopped_run_goes_on_as_its_own_release_would_have(stored):
    tilewright("train", stored / "project.json", "--out", stored / "run", "--resume")
    resumed, unbroken = stored / "run" / "metrics.jsonl", stored / "unbroken-metrics.jsonl"
    for key in ["stage", "step", "tokens"]:
        assert column(resumed, key) == column(unbroken, key)
    for key in ["loss", "lr"]:
        assert column(resumed, key) == pytest.approx(column(unbroken, key), rel=1e-3)
    assert column(resumed, "val_loss")[-1] == pytest.approx(column(unbroken, "val_loss")[-1], rel=1e-3)


def test_rows_that_were_excluded_stay_out_of_a_resumed_run_and_of_its_validation(stored):
    shutil.copy(stored / "rows.jsonl", stored / "val.jsonl")
    (stored / "1-0.png").rename(stored / "away")
    run = stored / "new"
    train = ["train", stored / "project.json", "--out", run, "--val", stored / "val.jsonl", "--accept-excluded"]
    tilewright(*train)
    unbroken = [column(run / "metrics.jsonl", key) for key in ["tokens", "loss", "val_loss"]]
    shutil.rmtree(max((run / "checkpoints").iterdir()))
    (stored / "away").rename(stored / "1-0.png")
    assert "step 30/30" in tilewright(*train, "--resume").stderr
    assert [column(run / "metrics.jsonl", key) for key in ["tokens", "loss", "val_loss"]] == unbroken


def test_a_run_is_explained_with_what_it_has_before_and_after_a_resume(stored):
    run = stored / "run"
    stage = column(run / "metrics.jsonl", "stage")[-1]
    tilewright("train", stored / "project.json", "--out", run, "--resume")
    [old], [new] = (results("explain", run, "--step", f"{stage}:{step}") for step in (1, 30))
    assert [row["loss"] for row in old["rows"]] == sorted(column(run / "samples.jsonl", "losses")[3][0], reverse=True)
    assert sum(row["share"] for row in new["rows"]) == pytest.approx(1, abs=1e-5)
    refusal = tilewright("explain", run, "--step", f"{stage}:1", "--row", old["rows"][0]["row"], status=1).stderr
    assert "were not recorded" in refusal


def test_edits_and_scores_are_as_they_were_left(tmp_path):
    project = shutil.copytree(Path(__file__).parent / "0.2.0", tmp_path / "stored") / "project.json"
    rows = results("curate", "find", project, "--where", "quality>=0")
    assert [row["scores"]["quality"] for row in rows] == [row * 7 % 10 for row in range(12)]
    assert {row["row"]: row["verdict"] for row in rows if row["verdict"] != "none"} == {3: "dropped", 5: "kept"}
    assert [row["row"] for row in rows if row["tags"] == ["checked"]] == [1, 2]
    assert "forty two" in tilewright("show", project, "--row", 1).stdout
    tilewright("curate", "redo", project)
    assert results("curate", "find", project, "--where", "quality>=0")[6]["verdict"] == "dropped"

"""The `curves` command, read back with Python's csv module."""

import csv
import shutil

from harness import CHECKOUT, json_lines, results, tilewright

RUN = CHECKOUT / "tests" / "upgrade" / "0.1.0" / "run"


def test_the_csv_holds_the_metrics(tmp_path):
    out = tmp_path / "curves.csv"
    for _ in range(2):  # it replaces its own file
        tilewright("curves", RUN, "--out", out)
    with out.open(encoding="utf-8-sig", newline="") as file:
        written = [(int(row["step"]), float(row["loss"]), float(row["lr"])) for row in csv.DictReader(file)]
    assert written
    assert written == [
        (line["step"], line["loss"], line["lr"]) for line in json_lines((RUN / "metrics.jsonl").read_text())
    ]


def test_another_file_is_not_replaced(tmp_path):
    out = tmp_path / "labels.csv"
    out.write_text("run,label\n")
    assert "something other" in tilewright("curves", RUN, "--out", out, status=1).stderr
    assert out.read_text() == "run,label\n"


def test_a_copy_of_a_run_does_not_differ(tmp_path):
    shutil.copytree(RUN, tmp_path / "one")
    shutil.copytree(RUN, tmp_path / "other")
    assert results("curves", tmp_path / "one", tmp_path / "other", "--differences") == []
    tilewright("curves", RUN, "--differences", status=2)

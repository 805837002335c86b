"""A bundle, moved and with its source gone, must give what the source gave."""

import base64
import csv
import http.server
import json
import shutil
import threading
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import CHECKOUT, results, tilewright
from media_files import make_video, pdf_of

STORED = CHECKOUT / "tests/upgrade/0.1.0"
PICTURES = sorted(STORED.glob("*.png"))


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Holds all that is lost before the bundle is opened, the user's data and caches too."""
    folder = tmp_path / "source"
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(folder / "home"))
    shutil.copytree(STORED / "run/base", folder / "model")
    for number in range(4):
        picture(folder / f"images/{number}.png", number)
    return folder


def picture(file, number):
    file.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(PICTURES[number], file)


def chat(answer, **media):
    return {"conversations": [{"from": "human", "value": "What?"}, {"from": "gpt", "value": answer}], **media}


def lines(file, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def project(folder, datasets, **settings):
    contents = {"format": "tilewright-project", "version": 1, "model": "./model", "max_tiles": 4, "pack_tokens": 900}
    (folder / "project.json").write_text(json.dumps(contents | settings | {"datasets": datasets}))
    return folder / "project.json"


def account(data, scratch, *options, status=0):
    """Rows, findings, tokens, packs and pixels. A message is left out, since it names a path."""
    check = results("check", data, *options, status=status)[0]
    check["findings"] = [[each[key] for key in ("dataset", "row", "line", "code")] for each in check["findings"]]
    rows = results("show", data, "--row", "all", "--save-tiles", scratch, *options)
    tiles = {file.name: file.read_bytes() for file in scratch.iterdir()}
    tilewright("pack", data, "--save-plan", scratch / "plan", *options)
    tokens = [(row["row"], row["input_ids"], row["labels"]) for row in rows]
    assert tokens
    assert tiles
    totals = [check[key] for key in ("rows", "usable", "tokens", "supervised_tokens", "tiles", "findings")]
    return totals, tokens, tiles, (scratch / "plan").read_text()


def moved(source, data, *options):
    tilewright("bundle", data, "--out", source.parent / "bundle", *options)
    shutil.rmtree(source)
    return (source.parent / "bundle").rename(source.parent / "arrived")


def assert_travels(source, data, *options, status=0, consent=()):
    before = account(data, source.parent / "before", *options, status=status)
    bundle = moved(source, data, *options, *consent)
    assert account(bundle, source.parent / "after", status=status) == before
    return bundle


def test_every_container(source):
    rows = [chat(f"Answer {number}", image=f"{number}.png") for number in range(4)]
    lines(source / "a/rows.jsonl", [*rows, chat("Gone", image="absent.png"), {"broken": 1}])
    (source / "rows.json").write_text(json.dumps(rows, indent=2))
    with (source / "rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("photo", "title"), ("1", "One"), ("2", "Two,\nlines")])
    (source / "plain.txt").write_text("Some text\n\nMore text\n")
    embedded = [chat("Held", image={"bytes": PICTURES[5].read_bytes(), "path": "x.png"})]
    pq.write_table(pa.Table.from_pylist(embedded), source / "rows.parquet")
    inline = "data:image/png;base64," + base64.b64encode(PICTURES[6].read_bytes()).decode()
    lines(source / "b/rows.jsonl", [chat("Inline", image=inline), chat("Beside", image="0.png")])
    picture(source / "b/0.png", 7)

    for number, name in enumerate(["captions/a", "captions/deep/b", "classes/cat/1", "classes/dog/1", "hub/train/a"]):
        picture(source / f"{name}.png", number)
    (source / "captions/broken.png").symlink_to("nowhere")
    for name in ("a", "deep/b", "broken", "lonely"):
        (source / f"captions/{name}.txt").write_text(f"A caption of {name}")
    lines(source / "hub/train/metadata.jsonl", [{"file_name": "a.png", "text": "Described"}])
    picture(source / "hub/test/b.png", 3)
    for number in range(2):
        lines(source / f"shards/part-{number}.jsonl", rows[number::2])

    (source / "images/two.pdf").write_bytes(pdf_of(["", ""]))
    make_video(source / "images/clip.mp4", 1)
    for number in (2, 10):
        picture(source / f"images/frames/{number}.png", 0)
    films = [chat("Film", video=video) for video in ("clip.mp4", "frames/", ["frames/2.png", "frames/10.png"])]
    lines(source / "moving.jsonl", [chat("Pages", image="two.pdf"), *films])

    mapping = {"map_question": "Title?", "map_answer": "{title}", "map_images": "{photo}.png"}
    in_images = ["a/rows.jsonl", "rows.json", "shards", "moving.jsonl"]
    alone = ["plain.txt", "rows.parquet", "b/rows.jsonl", "captions", "classes", "hub"]
    datasets = {name: {"annotation": name, "root": "images"} for name in in_images}
    datasets |= {name: {"annotation": name} for name in alone}
    datasets["../table"] = {"annotation": "rows.csv", "root": "images", "repeat_time": 1.5, **mapping}
    data = project(source, datasets, max_frames=2, pdf_dpi=20)
    codes = [each["code"] for each in results("check", data, status=1)[0]["findings"]]
    assert codes.count("missing-image") == 3
    assert results("check", data, status=1)[0]["excluded"] == 4
    bundle = assert_travels(source, data, status=1)
    assert [file.name for file in bundle.rglob("3.png")] == ["3.png"]  # once, for all the datasets of a root
    assert not list(bundle.rglob("test"))


def test_paths_that_leave_the_root_need_consent(source):
    picture(source / "private/0.png", 8)
    picture(source / "_up/private/0.png", 9)
    (source / "images/link.png").symlink_to(source / "private/0.png")
    named = [source / "images/1.png", source / "private/0.png", "../private/0.png", "../_up/private/0.png", "link.png"]
    lines(source / "rows.jsonl", [chat("A", image=str(name)) for name in named])
    data = project(source, {"rows": {"annotation": "rows.jsonl", "root": "images"}})
    refusal = tilewright("bundle", data, "--out", source.parent / "bundle", status=1).stderr
    assert "2 files" in refusal
    assert "--copy-outside" in refusal
    assert [each.name for each in source.parent.iterdir()] == ["source"]
    bundle = assert_travels(source, data, consent=["--copy-outside"])
    assert not [file for file in bundle.rglob("*") if file.is_symlink()]

    tilewright("bundle", bundle, "--out", source / "twice")  # all lies within its roots now
    assert account(source / "twice", source.parent / "again") == account(bundle, source.parent / "first")
    tilewright("curate", bundle, "--out", source.parent / "export", "--format", "ms-swift")
    assert results("check", source.parent / "export")[0]["usable"] == len(named)


@pytest.mark.parametrize("link", ["captions/a.txt", "model/notes.txt"])
def test_a_linked_text_needs_consent(source, link):
    picture(source / "captions/a.png", 0)
    (source / "secret").write_text("Private")
    (source / link).symlink_to(source / "secret")
    options = ("--model", source / "model", "--out", source.parent / "bundle")
    assert "secret" in tilewright("bundle", source / "captions", *options, status=1).stderr


def test_paths_of_another_machine(source):
    rows = lines(source / "rows.jsonl", [chat("A", image=f"D:\\shots\\{number}.png") for number in range(3)])
    assert_travels(source, rows, "--model", source / "model", "--root", source / "images")


def test_edits_scores_template_and_validation(source):
    lines(source / "rows.jsonl", [chat(f"Answer {number}", image=f"{number}.png") for number in range(4)])
    lines(source / "other.jsonl", [chat("Other")])
    held = lines(source / "far/held.jsonl", [chat("Held", image="3.png"), chat("Out", image="2.png")])
    lines(source / "far/bench.jsonl", [chat("Other")])
    template = json.loads((CHECKOUT / "resources/templates/chatml.json").read_text())
    (source / "far/mine.json").write_text(json.dumps(template).replace("assistant\\n", "helper\\n"))
    settings = {"template": "./far/mine.json", "val": "./far/held.jsonl", "evaluation_set": "far/bench.jsonl"}
    rows = {"annotation": "rows.jsonl", "root": "images"}
    data = project(source, {"rows": rows}, **settings)
    tilewright("curate", "drop", data, "--rows", 1)
    tilewright("curate", "turn", data, "--row", 2, "--turn", 2, "--text", "Mended")
    tilewright("curate", "drop", held, "--rows", 1)
    tilewright("curate", "import-scores", data, lines(source / "s.jsonl", [{"row": 3, "merit": 7}]))
    # Another dataset takes the name that the edits and scores were made under.
    project(source, {"renamed": rows, "rows": {"annotation": "other.jsonl"}}, cache="./cache", **settings)
    bundle = assert_travels(source, data, status=1)

    def found(where):
        return [each["row"] for each in results("curate", "find", bundle, "--where", where)]

    assert found("merit=7") == [3]
    assert found("rule:evaluation-overlap") == [4]
    stored = json.loads((bundle / "project.json").read_text())
    assert "cache" not in stored
    validation = results("check", bundle / stored["val"], status=1)[0]
    assert (validation["usable"], validation["findings"][-1]["code"]) == (1, "dropped")
    assert validation["tiles"] > 0
    tilewright("curate", "undo", bundle)


def test_fetched_media(source):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=source / "images")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        rows = [chat("A", image=f"http://127.0.0.1:{server.server_port}/{name}.png") for name in (1, 2, "absent")]
        data = project(source, {"web": {"annotation": str(lines(source / "rows.jsonl", rows))}})
        tilewright("fetch", data, "--local-network", status=1)
        server.shutdown()
    assert_travels(source, data, status=1)


def test_a_run_as_the_model(source):
    shutil.copytree(STORED, source / "old")
    data = (source / "old/project.json", "--model", source / "old/run")
    before = results("score", *data)
    bundle = moved(source, *data)
    assert results("score", bundle) == before
    assert sorted(file.name for file in bundle.rglob("*.safetensors")) == ["model.safetensors", "weights.safetensors"]


def test_an_adapter_brings_its_base(source):
    data = project(
        source, {"rows": {"annotation": str(lines(source / "rows.jsonl", [chat("A", image="images/0.png")]))}}
    )
    tilewright("train", data, "--stage", "lora", "--steps", 2, "--lr", 0.1, "--out", source / "run")
    tilewright("export", source / "run", "--layout", "adapter", "--out", source / "adapter")
    before = results("score", data, "--model", source / "adapter")
    assert before != results("score", data)
    assert results("score", moved(source, data, "--model", source / "adapter")) == before


def test_without_weights_or_a_model(source):
    rows = lines(source / "rows.jsonl", [chat("A", image="images/0.png")])
    tilewright("bundle", rows, "--out", source.parent / "bare")
    assert "model" not in json.loads((source.parent / "bare/project.json").read_text())
    assert "already exists" in tilewright("bundle", rows, "--out", source.parent / "bare", status=1).stderr
    bundle = assert_travels(source, rows, "--model", source / "model", consent=["--no-weights"])
    assert not list(bundle.rglob("*.safetensors"))

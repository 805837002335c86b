"""`check`, `show` and `pack` on real files, against samples built here with transformers and Pillow."""

import json
import math
import os
import pty
import random
import subprocess
from collections import Counter

import numpy as np
import pytest
from harness import BUILD, json_lines, results, shared, tilewright
from PIL import Image
from texts import SMOL, SYSTEM, hub_folder

SIDE = 448
pytest_plugins = ["qwen_model"]

XTUNER = "formats/xtuner-internvl-jsonl"


@pytest.fixture(scope="module")
def options(model, tmp_path_factory):
    return ["--model", model, "--cache", tmp_path_factory.mktemp("cache")]


def grid_of(width, height, limit):
    grids = sorted(((c, r) for c in range(1, limit + 1) for r in range(1, limit // c + 1)), key=math.prod)
    best, least = None, math.inf
    for columns, rows in grids:
        distance = abs(width / height - columns / rows)
        if distance < least or (distance == least and 2 * width * height > SIDE * SIDE * columns * rows):
            best, least = (columns, rows), distance
    return best


def expected_sample(row, root, limit, tokenizer):
    turns = [("system", SYSTEM)]
    turns += [({"human": "user", "gpt": "assistant"}[turn["from"]], turn["value"]) for turn in row["conversations"]]
    images, expansion = [], "<image>"
    if "image" in row:
        width, height = Image.open(root / row["image"]).size
        columns, rows = grid_of(width, height, limit)
        tiles = columns * rows + (columns * rows > 1)
        images.append({"width": width, "height": height, "columns": columns, "rows": rows, "tiles": tiles})
        expansion = "<img>" + "<IMG_CONTEXT>" * (256 * tiles) + "</img>"
    ids, labels = [], []
    for role, text in turns:
        parts = [(f"<|im_start|>{role}\n{text.replace('<image>', expansion)}<|im_end|>\n", False)]
        if role == "assistant":
            parts = [("<|im_start|>assistant\n", False), (text + "<|im_end|>", True), ("\n", False)]
        for part, supervised in parts:
            encoded = tokenizer.encode(part, add_special_tokens=False)
            ids += encoded
            labels += encoded if supervised else [-100] * len(encoded)
    return {"input_ids": ids, "labels": labels, "images": images}


def expected_samples(file, root, limit, tokenizer):
    return [expected_sample(row, root, limit, tokenizer) for row in json_lines(file.read_text())]


def tiles_of(sample):
    return sum(image["tiles"] for image in sample["images"])


@pytest.fixture(scope="module")
def math_v(tokenizer):
    chat = shared(f"{XTUNER}/resource/mllm_sft_text_example_data.jsonl")
    diagrams = expected_samples(shared("math-v/train.jsonl"), shared("math-v"), 6, tokenizer)
    return diagrams + expected_samples(chat, None, 12, tokenizer)


def assert_same_samples(data, expected):
    assert results("show", *data, "--row", "all") == [{"row": row, **sample} for row, sample in enumerate(expected)]
    totals = {
        "rows": len(expected),
        "usable": len(expected),
        "excluded": 0,
        "tokens": sum(len(sample["input_ids"]) for sample in expected),
        "supervised_tokens": sum(label != -100 for sample in expected for label in sample["labels"]),
        "tiles": sum(map(tiles_of, expected)),
    }
    for depth in [["--quick"], []]:
        [report] = results("check", *data, *depth)
        assert {key: report[key] for key in totals} == totals


def test_a_meta_file_gives_the_reference_samples(options, math_v):
    assert_same_samples([shared("math-v/meta.json"), *options], math_v)


def test_a_dataset_file_gives_the_reference_samples(options, tokenizer):
    file = shared(f"{XTUNER}/resource/mllm_sft_media_example_data.jsonl")
    expected = expected_samples(file, shared(XTUNER), 12, tokenizer)
    assert_same_samples([file, *options, "--root", shared(XTUNER)], expected)


@pytest.mark.parametrize("packer", ["best", "internvl"])
def test_a_plan_holds_each_sample_once_within_the_limits(options, math_v, tmp_path, packer):
    limits = ["--pack-tokens", 4096, "--pack-tiles", 10, "--packer", packer]
    [report] = results("pack", shared("math-v/meta.json"), *options, *limits, "--save-plan", tmp_path / "plan")
    plan = json_lines((tmp_path / "plan").read_text())
    uses = Counter(row for pack in plan for row in pack)
    assert set(uses.values()) == {1}
    assert (sum(row < 203 for row in uses), sum(row >= 203 for row in uses)) == (203, 100)
    tokens = [sum(len(math_v[row]["input_ids"]) for row in pack) for pack in plan]
    tiles = [sum(tiles_of(math_v[row]) for row in pack) for pack in plan]
    assert max(tokens) <= 4096
    assert max(tiles) <= 10
    assert report == {
        "samples": 303,
        "packs": len(plan),
        "lower_bound": max(math.ceil(sum(tokens) / 4096), math.ceil(sum(tiles) / 10)),
        "token_fill": pytest.approx(sum(tokens) / 4096 / len(plan)),
        "tile_fill": pytest.approx(sum(tiles) / 10 / len(plan)),
    }


def test_saved_tiles_are_pillows(options, tmp_path):
    file = shared(f"{XTUNER}/resource/mllm_sft_media_example_data.jsonl")
    data = [file, *options, "--root", shared(XTUNER), "--max-tiles", 6, "--set", "data_augment=true"]
    tilewright("show", *data, "--row", 13, "--save-tiles", tmp_path / "tiles")
    picture = Image.open(shared(f"{XTUNER}/resource/mscoco_twocat_000000039769.jpg"))
    grid = picture.resize((3 * SIDE, 2 * SIDE))
    expected = [grid.crop((x, y, x + SIDE, y + SIDE)) for y in [0, SIDE] for x in [0, SIDE, 2 * SIDE]]
    assert len(list((tmp_path / "tiles").iterdir())) == 7
    for number, tile in enumerate([*expected, picture.resize((SIDE, SIDE))]):
        saved = Image.open(tmp_path / "tiles" / f"13-{number}.png")
        assert np.abs(np.asarray(saved, int) - np.asarray(tile, int)).max() <= 2
    assert "not an empty folder" in tilewright("show", *data, "--row", 0, "--save-tiles", tmp_path, status=1).stderr


def is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def test_a_mutated_row_is_valid_json_exactly_if_python_says_so(options, tmp_path):
    turns = [{"from": "human", "value": "Q"}, {"from": "gpt", "value": "A"}]
    original = json.dumps({"id": "x", "meta": {"a": ["b", None, {}], "c": "d"}, "conversations": turns})
    generator = random.Random(1)
    lines = []
    for _ in range(20_000):
        line = original
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(1, len(line))
            piece = generator.choice([*'{}[]",: ', "", '"k":', ':"v"', "[]", "},"])
            line = line[:at] + piece + line[at + generator.randrange(3) :]
        lines.append(line)
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    [report] = results("check", tmp_path / "rows.jsonl", *options, status=1)
    causes = ("the row is not valid JSON", "more follows")
    refused = {finding["row"] for finding in report["findings"] if finding["message"].startswith(causes)}
    assert [line for row, line in enumerate(lines) if is_json(line) == (row in refused)] == []


@pytest.fixture
def faulty(tmp_path):
    """Four rows for a decoder whose vocabulary lacks some control bytes."""

    def row(answer, **fields):
        return json.dumps(
            {**fields, "conversations": [{"from": "human", "value": "Q"}, {"from": "gpt", "value": answer}]}
        )

    file = tmp_path / "rows.jsonl"
    file.write_text("\n".join([row("red \x1b[2J"), "", "\x1b[2J", row("A", image="a.png"), row("a\x04b")]))
    return [file, "--model", hub_folder(SMOL), "--cache", tmp_path / "cache"]


def test_findings_name_row_line_and_cause(faulty):
    [report] = results("check", *faulty, status=1)
    assert (report["rows"], report["usable"], report["excluded"]) == (4, 2, 2)
    assert [(f["dataset"], f["row"], f["line"], f["code"]) for f in report["findings"]] == [
        ("rows", 1, 3, "malformed-row"),
        ("rows", 2, 4, "no-vision-encoder"),
        ("rows", 3, 5, "unencodable-text"),
    ]
    text = tilewright("check", *faulty, status=1).stdout
    assert f"{faulty[0]}:3: the row is not a JSON object: \\x1b[2J" in text


def test_show_skips_or_explains_excluded_rows(faulty):
    assert [sample["row"] for sample in results("show", *faulty, "--row", "all")] == [0, 3]
    assert "rows.jsonl:3: the row is not a JSON object" in tilewright("show", *faulty, "--row", 1, status=1).stderr
    assert "no row 4" in tilewright("show", *faulty, "--row", 4, status=1).stderr
    tilewright("show", *faulty, "--row", "first", status=2)


def test_show_marks_the_mask_and_colours_it_on_a_terminal(faulty):
    answer = "⟦red \\x1b[2J<|im_end|>⟧"
    assert f"assistant\n{answer}\n" in tilewright("show", *faulty, "--row", 0).stdout
    screen, terminal = pty.openpty()
    command = [BUILD / "bin" / "tilewright", "show", *faulty, "--row", "0"]
    subprocess.run(command, stdout=terminal, env=os.environ | {"TERM": "xterm", "NO_COLOR": ""}, check=True)
    assert f"\x1b[1;32m{answer}\x1b[0m" in os.read(screen, 4096).decode()


def test_show_folds_images(options, math_v):
    text = tilewright("show", shared("math-v/meta.json"), *options, "--row", 0).stdout
    assert f"<img>[{256 * tiles_of(math_v[0])} × <IMG_CONTEXT>]</img>" in text


def test_a_plan_never_replaces_the_data(faulty):
    before = faulty[0].read_bytes()
    tilewright("pack", *faulty, "--save-plan", faulty[0], status=1)
    assert faulty[0].read_bytes() == before


def test_a_plan_replaces_an_earlier_plan_and_no_other_input(tmp_path):
    tilewright("demo", tmp_path / "demo")
    project = tmp_path / "demo/project.json"
    picture = json_lines((project.parent / "captions.jsonl").read_text())[0]["image"]
    for name in [picture, "heldout.jsonl", "model/config.json"]:
        before = (project.parent / name).read_bytes()
        assert "already exists" in tilewright("pack", project, "--save-plan", project.parent / name, status=1).stderr
        assert (project.parent / name).read_bytes() == before
    (tmp_path / "plan").write_text("[]\n")
    [report] = results("pack", project, "--save-plan", tmp_path / "plan")
    assert len(json_lines((tmp_path / "plan").read_text())) == report["packs"]

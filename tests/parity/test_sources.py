"""The containers, against Python's json and csv and pyarrow."""

import base64
import bz2
import csv
import io
import json
import lzma
import random
import subprocess
import tarfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import BUILD, json_lines, results, tilewright
from PIL import Image
from texts import write_internvl_tokenizer

PIECES = ["a", "é", "猫", " ", '"', "\\", ",", ";", "\t", "\n", "{", "}", "[", "]", ":", '{"id":', "},", "word "]
LAYOUTS = {
    "one line": ("[", ", ", "]", None),
    "a line each": ("[\n", ",\n", "\n]\n", None),
    "indented": ("[\n  ", ",\n  ", "\n]", 2),
    "concatenated": ("", "\n", "\n", 4),
    "lines": ("", "\n\n", "", None),
}


def probe(*paths):
    done = subprocess.run([BUILD / "tests/records_probe", *paths], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json_lines(done.stdout)


def values(source):
    return [json.loads(record["text"]) for record in source["records"] if not record["fault"]]


def text_of(draw, most=12):
    return "".join(draw.choices(PIECES, k=draw.randrange(most)))


def elements(draw, count, layout):
    rows = [
        {"id": n, "conversations": [{"from": "human", "value": text_of(draw)} for _ in range(3)], "image": "a.png"}
        for n in range(count)
    ]
    texts = [json.dumps(row, indent=LAYOUTS[layout][3], ensure_ascii=False) for row in rows]
    return [text.replace("\n", "\n  ") for text in texts] if layout == "indented" else texts


def joined(texts, layout):
    start, between, end, _ = LAYOUTS[layout]
    return start + between.join(texts) + end


def written(folder, contents, suffix=""):
    paths = [folder / f"{number}{suffix}" for number in range(len(contents))]
    for path, text in zip(paths, contents, strict=True):
        path.write_bytes(text.encode())
    return paths


@pytest.mark.parametrize("layout", LAYOUTS)
def test_json_gives_each_element_with_its_line(tmp_path, layout):
    texts = elements(random.Random(1), 4000, layout)
    start, between, _, _ = LAYOUTS[layout]
    lines = [1 + start.count("\n")]
    for text in texts[:-1]:
        lines.append(lines[-1] + (text + between).count("\n"))
    clean = joined(texts, layout)
    for source in probe(*written(tmp_path, [clean, "\ufeff" + clean.replace("\n", "\r\n")], ".csv")):
        assert values(source) == [json.loads(text) for text in texts]
        assert [record["line"] for record in source["records"]] == lines
        assert not source["notes"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_broken_element_affects_no_other(tmp_path, layout):
    draw, cases = random.Random(2), []
    for _ in range(400):
        texts = elements(draw, 6, layout)
        broken = draw.randrange(6)
        text = texts[broken]
        at = draw.choice([n for n, mark in enumerate(text) if mark in '{}[]",:' and n > text.index(":")])
        damaged = [text[:at] + text[at + 1 :], text[:at] + draw.choice('{}[]"') + text[at:]]
        texts[broken] = draw.choice(damaged)
        cases.append((texts, broken))
    sources = probe(*written(tmp_path, [joined(texts, layout) for texts, _ in cases]))
    for (texts, broken), source in zip(cases, sources, strict=True):
        found = [record["text"] for record in source["records"]]
        after = len(texts) - broken - 1
        assert found[:broken] == texts[:broken], texts[broken]
        assert found[len(found) - after :] == texts[broken + 1 :], texts[broken]
        # An empty object that is indented as a row is cannot be told from one.
        assert len(found) - found.count("{}") == len(texts), texts[broken]


def test_comments_fences_and_joins_change_no_array(tmp_path):
    rows = [{"instruction": f"Q{n}", "input": "", "output": "# A"} for n in range(4)]
    indented, lines = json.dumps(rows, indent=2), [json.dumps(row) for row in rows]
    contents = [
        f"// exported, by hand\n/* twice,\nover */\n{indented}",
        f"```json\n{indented}\n```\n",
        f"# rows\n```\n{json.dumps(rows)}\n```",
        "[\n" + ", // checked\n".join(lines) + "\n]",
        ",\n".join(lines),
        f"{json.dumps(rows[:2])}\n{json.dumps(rows[2:])}\n",
    ]
    for text, source in zip(contents, probe(*written(tmp_path, contents, ".txt")), strict=True):
        assert (values(source), source["notes"]) == (rows, []), text


def test_one_object_around_all_rows_is_explained(tmp_path):
    contents = [{"q": {"0": "Q"}, "a": {"0": "A"}}, {"version": 1, "data": [{"text": "T"}]}, {"text": "T"}]
    pandas, wrapped, plain = probe(*written(tmp_path, list(map(json.dumps, contents))))
    assert "records" in pandas["notes"][0]
    assert '"data"' in wrapped["notes"][0]
    assert not plain["notes"]


@pytest.mark.parametrize("layout", ["one line", "indented"])
def test_a_truncated_array_loses_only_its_last(tmp_path, layout):
    texts = elements(random.Random(3), 3, layout)
    whole = joined(texts, layout)
    ends = range(whole.index(texts[2]) + 1, whole.index(texts[2]) + len(texts[2]))
    for source in probe(*written(tmp_path, [whole[:end] for end in ends])):
        assert [record["text"] for record in source["records"]][:2] == texts[:2]
        assert len(source["records"]) == 3


def test_lines_may_be_bare_arrays(tmp_path):
    turns = [{"role": "user", "content": "Q"}, {"role": "assistant", "content": "A"}]
    one, two = probe(*written(tmp_path, [json.dumps(turns), f"[1]\n{json.dumps(turns)}\n"]))
    assert (values(one), values(two)) == ([turns], [[1], turns])


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_tables_are_read_as_python_writes_them(tmp_path, delimiter, ending):
    draw = random.Random(4)
    rows = [{"id": str(n), "question": text_of(draw), "answer": text_of(draw, 40)} for n in range(5000)]
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), delimiter=delimiter, lineterminator=ending)
    writer.writeheader()
    writer.writerows(rows)
    reader = csv.reader(io.StringIO(out.getvalue()), delimiter=delimiter)
    (source,) = probe(*written(tmp_path, ["\ufeff" + out.getvalue()], ".jsonl"))
    assert values(source) == rows
    assert [record["line"] for record in source["records"]] == [reader.line_num + 1 for _ in reader][:-1]


def test_a_bad_row_of_a_table_affects_no_other(tmp_path):
    (tmp_path / "a.csv").write_bytes(b'Title,\nq,a\n1,"open\n2,"x, y"\n3,a,b\n4,caf\xe9\n,\n5,"Hi" she said\n')
    (source,) = probe(tmp_path / "a.csv")
    assert values(source) == [{"q": "2", "a": "x, y"}, {"q": "5", "a": '"Hi" she said'}]
    faults = {record["line"]: record["fault"] for record in source["records"] if record["fault"]}
    assert list(faults) == [3, 5, 6]
    assert "UTF-8" in faults[6]


def test_joined_tables_lose_their_later_headers(tmp_path):
    table = '\ufeff"q","a"\r\nq,x\r\n'
    assert values(*probe(*written(tmp_path, [table * 2]))) == [{"q": "q", "a": "x"}] * 2


def test_a_space_after_each_delimiter_is_no_part_of_a_cell(tmp_path):
    spaced, plain = probe(*written(tmp_path, ['q, a\n1, x\n2, "y, z"\n', "q,a\n1, x\n"]))
    assert values(spaced) == [{"q": "1", "a": "x"}, {"q": "2", "a": "y, z"}]
    assert values(plain) == [{"q": "1", "a": " x"}]


def test_parquet_gives_what_pyarrow_reads(tmp_path):
    draw = random.Random(5)
    rows = [
        {
            "id": n,
            "turns": [{"text": text_of(draw), "on": draw.random() < 0.5} for _ in range(n % 3)],
            "score": draw.choice([None, 2.0, draw.random()]),
        }
        for n in range(5000)
    ]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.json", row_group_size=1500, compression="zstd")
    assert values(*probe(tmp_path / "a.json")) == rows

    data = bytearray((tmp_path / "a.json").read_bytes())
    start = pq.read_metadata(tmp_path / "a.json").row_group(1).column(0).data_page_offset
    data[start : start + 64] = bytes(64)
    (tmp_path / "damaged").write_bytes(data)
    (source,) = probe(tmp_path / "damaged")
    assert len(source["records"]) == len(rows)
    assert values(source) == rows[:1500] + rows[3000:]


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    folder = write_internvl_tokenizer(tmp_path_factory.mktemp("model"))
    return ["--model", folder, "--cache", tmp_path_factory.mktemp("cache")]


def test_what_would_be_misread_is_refused_by_name(tmp_path, options):
    rows, archive = b'{"text": "Some words"}\n' * 3, io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        member = tarfile.TarInfo("rows.jsonl")
        member.size = len(rows)
        tar.addfile(member, io.BytesIO(rows))
    for cause, contents in {
        "bzip2": bz2.compress(rows),
        "xz": lzma.compress(rows),
        "tar archive": archive.getvalue(),
        "another order": b"query,response\nQ,A\nresponse,query\nA,Q\n",
        "column 2 has values and no name": b"Input,,Output\nimage,question,answer\na.png,Q,A\n",
    }.items():
        (tmp_path / "rows").write_bytes(contents)
        assert cause in tilewright("check", tmp_path / "rows", *options, status=1).stderr


def test_a_compressed_shard_is_not_lost(tmp_path, options):
    row = b'{"text": "Some words"}\n'
    (tmp_path / "a.jsonl").write_bytes(row)
    (tmp_path / "b.jsonl.xz").write_bytes(lzma.compress(row))
    assert "b.jsonl.xz" in tilewright("check", tmp_path, *options, status=1).stderr
    (tmp_path / "b.jsonl").write_bytes(row)
    assert results("check", tmp_path, *options)[0]["usable"] == 2


def test_boxes_in_pixels_follow_their_pictures(tmp_path, options):
    def row(question, answer, **fields):
        return json.dumps({"query": question, "response": answer, **fields}) + "\n"

    def samples(rows):
        (tmp_path / "rows").write_text(rows)
        return [sample["input_ids"] for sample in results("show", tmp_path / "rows", "--row", "all", *options)]

    images = ["a.png", f"data:image/png;base64,{base64.b64encode(png(200)).decode()}"]
    objects = {"ref": ["cat"], "bbox": [[50, 0, 100, 224], [25.5, 112, 200, 448]], "image_id": [0, 1]}
    (tmp_path / "swift").write_text(
        row("<ref-object>?", "<bbox><bbox>", images=images, objects=objects)
        + row("Q", "<bbox>", images=["gone.png"], objects={"bbox": [[1, 2, 3, 4]]})
        + row("Q", "<bbox><bbox>", images=images, objects={"bbox": [[1, 2, 3, 4]]})
    )
    for width, box in [(100, [500, 0, 1000, 500]), (1000, [50, 0, 100, 500])]:
        (tmp_path / "a.png").write_bytes(png(width))
        expected = row("<ref>cat</ref>?", f"<box>[{box}]</box><box>[[128, 250, 1000, 1000]]</box>", images=images)
        (found,) = results("show", tmp_path / "swift", "--row", "all", *options)
        assert [found["input_ids"]] == samples(expected)
    (report,) = results("check", tmp_path / "swift", *options, status=1)
    codes = [finding["code"] for finding in report["findings"] if finding["fate"] == "excluded"]
    assert codes == ["missing-image", "malformed-row"]


def png(width):
    out = io.BytesIO()
    Image.new("RGB", (width, 448), "red").save(out, "PNG")
    return out.getvalue()


def test_every_container_gives_the_same_samples(tmp_path, options):
    pictures = {"cat": png(448), "dog": png(896)}
    files = {}
    for name, picture in pictures.items():
        for path in [f"captions/{name}.png", f"classes/{name}/0.png", f"described/train/{name}.png"]:
            files[path] = picture
        files[f"captions/{name}.txt"] = f"\ufeff{name}\r\n".encode()
    files["described/train/metadata.csv"] = b"file_name,text\ncat.png,cat\ndog.png,dog\n"
    files["described/train/stray.png"] = files["captions/stray.png"] = png(10)
    files["captions/alone.txt"] = b"alone"
    urls = [{"image": f"data:image/png;base64,{base64.b64encode(p).decode()}", "label": n} for n, p in pictures.items()]
    files["urls"] = json.dumps(urls).encode()
    features = {"image": {"_type": "Image"}, "label": {"_type": "ClassLabel", "names": list(pictures)}}
    for shard, label, picture in [("train-0", 0, pictures["cat"]), ("train-1", 1, pictures["dog"]), ("test-0", 0, b"")]:
        table = pa.Table.from_pylist([{"image": {"bytes": picture, "path": "x.png"}, "label": label}])
        out = io.BytesIO()
        pq.write_table(
            table.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})}), out
        )
        files[f"hub/data/{shard}.parquet"] = out.getvalue()
    for path, contents in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(contents)

    def samples(name):
        return [(row["input_ids"], row["images"]) for row in results("show", tmp_path / name, "--row", "all", *options)]

    expected = samples("captions")
    assert [images[0]["width"] for _, images in expected] == [448, 896]
    for name in ["classes", "described", "urls", "hub"]:
        assert samples(name) == expected, name
    for name, codes in [("captions", ["missing-label", "missing-image"]), ("described", ["missing-label"])]:
        (report,) = results("check", tmp_path / name, *options, status=1)
        assert [finding["code"] for finding in report["findings"] if finding["fate"] == "excluded"] == codes

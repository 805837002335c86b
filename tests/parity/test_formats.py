"""Rows of every format, against transformers' chat template and TRL's reading of preference pairs."""

import csv
import json
from collections import Counter

import pandas
import pytest
from harness import json_lines, results, shared, tilewright
from texts import SYSTEM
from trl.data_utils import maybe_extract_prompt

pytest_plugins = ["qwen_model"]

ROLES = {"human": "user", "gpt": "assistant"}


@pytest.fixture(scope="module")
def options(model, tmp_path_factory):
    return ["--model", model, "--cache", tmp_path_factory.mktemp("cache"), "--max-tiles", 1]


def rows_of(file):
    with file.open(newline="") as lines:
        if file.suffix == ".csv":
            return list(csv.DictReader(lines))
        return json.load(lines) if file.suffix == ".json" else json_lines(lines.read())


def exchanges(pairs, system=None):
    opening = [{"role": "system", "content": system}] if system else []
    return opening + [
        {"role": role, "content": text} for pair in pairs for role, text in zip(ROLES.values(), pair, strict=True)
    ]


def alpaca(row):
    question = "\n".join(filter(None, [row["instruction"], row.get("input")]))
    return exchanges([*row.get("history", []), (question, row["output"])], row.get("system"))


def swift(row):
    return exchanges([*row.get("history", []), (row.get("query") or row["prompt"], row["response"])], row.get("system"))


def firefly(row):
    return exchanges([(turn["human"], turn["assistant"]) for turn in row["conversation"]], row.get("system"))


def sharegpt(row):
    return [{"role": ROLES.get(turn["from"], turn["from"]), "content": turn["value"]} for turn in row["conversations"]]


def xtuner(row):
    def text(content):
        return content if isinstance(content, str) else content[-1]["text"].replace("<IMG_CONTEXT>", "<image>")

    return [{**message, "content": text(message["content"])} for message in row["messages"]]


def llamafactory_parts(messages):
    def text(part):
        return part["value"] if part["type"] == "text" else "<image>\n"

    return [{"role": message["role"], "content": "".join(map(text, message["content"]))} for message in messages]


def written(tokenizer, messages, tools=None):
    opening = [] if messages[0]["role"] == "system" else [{"role": "system", "content": SYSTEM}]
    text = tokenizer.apply_chat_template(opening + messages, tools=tools, tokenize=False)
    return tokenizer.backend_tokenizer.normalizer.normalize_str(text)


def shown(tokenizer, *data):
    picture = "<img>" + "<IMG_CONTEXT>" * 256 + "</img>"
    samples = results("show", *data, "--row", "all")
    return [tokenizer.decode(sample["input_ids"]).replace(picture, "<image>") for sample in samples]


@pytest.mark.parametrize(
    ("name", "convert", "root"),
    [
        ("chatglm/data_sample.jsonl", swift, ""),
        ("chatglm/readme_prompt_response_history.jsonl", swift, ""),
        ("fastchat-sharegpt/dummy_conversation.json", sharegpt, ""),
        ("firefly/dummy_data.jsonl", firefly, ""),
        ("firefly/dummy_dpo.jsonl", lambda row: row["chosen"], ""),
        ("llamafactory/data/alpaca_zh_demo.json", alpaca, ""),
        ("llamafactory/data/mllm_demo.json", lambda row: row["messages"], "llamafactory/data"),
        ("llamafactory/data/v1_dpo_demo.jsonl", lambda row: llamafactory_parts(row["chosen_messages"]), ""),
        ("llamafactory/data/v1_multimodal_demo.jsonl", lambda row: llamafactory_parts(row["messages"]), "llamafactory"),
        ("ms-swift/alpaca.csv", alpaca, ""),
        ("ms-swift/alpaca.jsonl", alpaca, ""),
        ("ms-swift/sharegpt.jsonl", firefly, ""),
        ("ms-swift/swift_multi.json", swift, ""),
        ("qwenvl-llava/demo/single_images.json", sharegpt, "qwenvl-llava"),
        ("xtuner/resource/mllm_sft_multi_image_example_data.jsonl", xtuner, "xtuner"),
        ("xtuner/resource/openai_sft.jsonl", list, ""),
    ],
)
def test_real_rows_give_the_templates_text(options, tokenizer, name, convert, root):
    file = shared(f"formats/{name}")
    expected = [written(tokenizer, convert(row)) for row in rows_of(file)]
    assert shown(tokenizer, file, *options, "--root", shared(f"formats/{root}")) == expected


def test_openai_calls_are_written_as_transformers_writes_them(options, tokenizer, tmp_path):
    def chat(spell):
        call = {"id": "c1", "type": "function", "function": {"name": "add", "arguments": spell({"b": 2, "a": "é"})}}
        return [
            {"role": "user", "content": "Add."},
            {"role": "assistant", "content": None, "tool_calls": [call, call]},
            {"role": "tool", "tool_call_id": "c1", "content": "3"},
            {"role": "assistant", "content": "3."},
        ]

    tools = [{"type": "function", "function": {"name": "add", "parameters": {}}}]
    (tmp_path / "rows").write_text(json.dumps({"messages": chat(json.dumps), "tools": tools}))
    assert shown(tokenizer, tmp_path / "rows", *options) == [written(tokenizer, chat(dict), tools)]


def test_a_pair_reads_the_same_after_trl_takes_its_prompt_out(options, tmp_path):
    file = shared("formats/firefly/dummy_dpo.jsonl")
    rows = [maybe_extract_prompt({side: row[side] for side in ["chosen", "rejected"]}) for row in rows_of(file)]
    assert all(len(row["prompt"]) == len(row["rejected"]) == 1 for row in rows)
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    assert results("check", file, *options)[0]["pairs"] == len(rows)
    shows = [results("show", data, *options, "--row", "all") for data in [file, tmp_path / "rows.json"]]
    assert shows[0] == shows[1]


def test_lists_that_pandas_writes_into_cells_are_read(options, tokenizer, tmp_path):
    texts = ["it's", 'say "hi"', "both ' and \"", "a\\b\n\tc", "\x01\xa0é😀\U000e0001", "None"]
    rows = [{"messages": exchanges([(text, text)])} for text in texts]
    rows += [{"query": "Q", "response": "A", "history": [(text, text)]} for text in texts]
    pandas.DataFrame(rows).to_csv(tmp_path / "rows.csv")
    expected = [written(tokenizer, row.get("messages") or swift(row)) for row in rows]
    assert shown(tokenizer, tmp_path / "rows.csv", *options) == expected


def test_a_mapping_reads_xtuners_toy_rows(options, tokenizer):
    file = shared("formats/xtuner/demo_data/multi_turn_1/data.json")
    refusal = tilewright("check", file, *options, status=1).stdout
    assert '"toy_system", "toy_input" and "toy_output"' in refusal
    assert "map_question" in refusal
    mapping = ["map_each=messages", "map_system={toy_system}", "map_question={toy_input}", "map_answer={toy_output}"]
    expected = [
        exchanges([(turn["toy_input"], turn["toy_output"]) for turn in turns], turns[0]["toy_system"])
        for turns in (row["messages"] for row in rows_of(file))
    ]
    settings = [word for setting in mapping for word in ["--set", setting]]
    assert shown(tokenizer, file, *options, *settings) == [written(tokenizer, messages) for messages in expected]


def test_dataset_info_opens_the_files_that_are_there(options):
    folder = shared("formats/llamafactory/data")
    entries = json.loads((folder / "dataset_info.json").read_text())
    files = {name: folder / entry.get("file_name", "absent") for name, entry in entries.items()}
    [report] = results("check", folder / "dataset_info.json", *options, "--quick")
    usable = {name: totals["usable"] for name, totals in report["datasets"].items()}
    assert usable == {name: len(rows_of(file)) for name, file in files.items() if file.exists()}


def test_check_groups_its_findings(options, tmp_path):
    rows = [{"prompt": "Q", "response": " "}] * 50 + [{"title": "T"}] * 7
    (tmp_path / "rows").write_text("\n".join(map(json.dumps, rows)))
    [report] = results("check", tmp_path / "rows", *options, status=1)
    assert Counter(finding["code"] for finding in report["findings"]) == {"empty-answer": 50, "unknown-shape": 7}
    text = tilewright("check", tmp_path / "rows", *options, status=1).stdout
    assert text.index("unknown-shape: 7 rows") < text.index("empty-answer: 50 rows")
    assert text.count(report["findings"][0]["remedy"]) == 1
    assert text.count(f"{tmp_path / 'rows'}:") == 10

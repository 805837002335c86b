"""What a run records of its steps, checked against `score`, `chat`, PyTorch's count of operations and TensorBoard."""

import json
import math

import pytest
from harness import json_lines, results, tilewright
from small_runs import checkpoints_of, lines_of, small_project, write_rows

STAGES = [{"stage": "1", "steps": 4, "lr": 0.01}, {"stage": "2", "steps": 12, "lr": 0.02, "drop_path": 0}]
OFTEN = ["--val-every", 3, "--sample-every", 4, "--save-every", 1, "--keep-last", 20, "--set", "sample_tokens=6"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return small_project(tmp_path_factory.mktemp("records"), STAGES, val="0.3")


@pytest.fixture(scope="module")
def run(project):
    tilewright("train", project, "--out", project.parent / "run", *OFTEN, "--set", "pictures:data_augment=false")
    return project.parent / "run"


def test_a_step_is_explained_by_the_losses_that_its_weights_gave(project, run):
    scores = results("score", project, "--model", run / "checkpoints/02-step-000000005")
    [step] = results("explain", run, "--step", "2:6")
    rows, line = step["rows"], lines_of(run)[4 + 5]
    weights = [math.sqrt(len(scores[row["row"]]["token_losses"])) for row in rows]
    parts = [weight * scores[row["row"]]["loss"] for weight, row in zip(weights, rows, strict=True)]
    assert len(rows) > 1
    assert parts == sorted(parts, reverse=True)
    assert [row["share"] for row in rows] == pytest.approx([part / sum(parts) for part in parts], abs=1e-5)
    assert [row["weight"] for row in rows] == pytest.approx([weight / sum(weights) for weight in weights], abs=1e-5)
    assert sum(row["tokens"] for row in rows) == line["tokens"]
    for name, loss in line["dataset_loss"].items():
        own = [row for row in rows if row["dataset"] == name]
        assert loss == pytest.approx(
            sum(r["weight"] * r["loss"] for r in own) / sum(r["weight"] for r in own), abs=1e-4
        )

    worst = results("explain", run, "--step", "2:6", "--row", rows[0]["row"])[0]
    assert worst["token_losses"] == pytest.approx(scores[worst["row"]]["token_losses"], abs=1e-4)
    assert len(worst["token_texts"]) == len(worst["token_losses"])
    assert worst["token_texts"][-1] == "<|im_end|>"
    assert "did not train on row 99" in tilewright("explain", run, "--step", "2:6", "--row", 99, status=1).stderr


def test_each_use_of_a_row_is_recorded_once(run):
    uses = [
        (line["stage"], line["epoch"], row, copy)
        for line in lines_of(run, "samples.jsonl")
        for row, copy in zip(line["packs"][0], line["copies"][0], strict=True)
    ]
    assert len(set(uses)) == len(uses)
    assert {copy for *_, copy in uses} == {0, 1}


def test_the_metrics_have_each_part_and_each_dataset(project, run):
    lines = lines_of(run)
    assert [list(lines[at]["part_grad_norm"]) for at in (0, -1)] == [["projector"], ["encoder", "projector", "decoder"]]
    for line in lines:
        assert math.hypot(*line["part_grad_norm"].values()) == pytest.approx(line["grad_norm"], rel=1e-5)
        assert 0 <= line["wait_seconds"] <= line["seconds"]
        assert line["memory_bytes"] > 0
        assert "peak_share" not in line
    assert [line["step"] for line in lines if "val_loss" in line] == [3, 4, 3, 6, 9, 12]

    scores, held_out = results("score", project, "--model", run), json.loads((run / "data.json").read_text())
    pictures = len(lines_of(project.parent, "pictures.jsonl"))
    for name in ["pictures", "text"]:
        own = [scores[row] for row in held_out["held_out_rows"] if (row < pictures) == (name == "pictures")]
        weights = [math.sqrt(len(score["token_losses"])) for score in own]
        expected = sum(weight * score["loss"] for weight, score in zip(weights, own, strict=True)) / sum(weights)
        assert lines[-1]["dataset_val_loss"][name] == pytest.approx(expected, abs=1e-4)


def test_the_samples_are_what_eval_gets_from_the_checkpoint(project, run, tmp_path):
    samples = lines_of(run, "generations.jsonl")
    assert list(dict.fromkeys((line["stage"], line["step"]) for line in samples)) == [
        ("1", 4),
        ("2", 4),
        ("2", 8),
        ("2", 12),
    ]
    assert {line["dataset"] for line in samples} == {"pictures", "text"}
    model = run / "checkpoints/02-step-000000008"
    tilewright("eval", project, "--model", model, "--max-new-tokens", 6, "--out", tmp_path / "answers.jsonl")
    answers = lines_of(tmp_path, "answers.jsonl")
    for line in samples:
        assert line["held_out"]
        assert line["expected"] == answers[line["row"]]["answer"]
        if line["step"] == 8:
            assert line["text"] == answers[line["row"]]["prediction"]


def test_measuring_changes_no_bit_of_training(project, tmp_path):
    quiet = ["--val-every", 1000, "--set", "sample_rows=0", "--set", "token_losses_mib=0"]
    for name, options in [("often", OFTEN), ("never", quiet)]:
        tilewright("train", project, "--out", tmp_path / name, "--drop-path", 0.2, *options)
    weights = [
        (checkpoints_of(tmp_path / name)[-1] / "weights.safetensors").read_bytes() for name in ["often", "never"]
    ]
    assert weights[0] == weights[1]
    assert not any((tmp_path / "never").glob("token_losses/*"))


def test_tensorboard_reads_the_figures_and_samples(run):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    events = EventAccumulator(str(run / "tensorboard/02-2")).Reload()
    lines = lines_of(run)[4:]
    assert [(event.step, event.value) for event in events.Scalars("loss")] == [
        (line["step"], pytest.approx(line["loss"])) for line in lines
    ]
    assert events.Scalars("dataset_val_loss/text")[-1].value == pytest.approx(lines[-1]["dataset_val_loss"]["text"])
    sample = lines_of(run, "generations.jsonl")[-1]
    assert sample["expected"] in events.Tensors(f"samples/row {sample['row']}")[-1].tensor_proto.string_val[0].decode()
    assert f"samples/row {sample['row']}" in events.PluginTagToContent("text")


def test_the_best_checkpoint_stays_and_serves_as_a_model(tmp_path):
    """The validation answers have none of the training answers' letters but the stop token, so their loss turns."""
    project = small_project(tmp_path, [{"stage": "2", "steps": 40, "lr": 0.03}], val="val.jsonl")
    turns = [{"from": "human", "value": "what"}, {"from": "gpt", "value": "the grid is ZQ"}]
    write_rows(tmp_path / "val.jsonl", [{"conversations": turns}])
    run = tmp_path / "run"
    tilewright("train", project, "--out", run, "--val-every", 2, "--keep-last", 1)
    best = min((line for line in lines_of(run) if "val_loss" in line), key=lambda line: line["val_loss"])
    assert 2 < best["step"] < 40
    assert [path.name for path in checkpoints_of(run)] == [f"01-step-{step:09}" for step in (best["step"], 40)]
    tilewright("export", run / "best", "--out", tmp_path / "export")
    for model in ["run/best", "export"]:
        [score] = results("score", "val.jsonl", "--model", model, "--dtype", "float32", cwd=tmp_path)
        assert score["loss"] == pytest.approx(best["val_loss"], abs=1e-4)

    parent, branch = tmp_path / "parent", tmp_path / "branch"
    tilewright("train", project, "--out", parent, "--val-every", 2, "--save-every", 39)
    assert results("branch", parent, "--out", branch)[0]["step"] == 39
    assert (branch / "best").readlink() == (run / "best").readlink()
    tilewright("train", branch, "--resume")
    assert (branch / "best/weights.safetensors").samefile(parent / "best/weights.safetensors")


def test_a_planted_row_is_found_from_its_spike(tmp_path):
    stages = [{"stage": "2", "steps": 120, "lr": 0.02}]
    project = small_project(tmp_path, stages, pack_tokens=160, datasets={"text": {"annotation": "text.jsonl"}})
    answers = ["the grid is red"] * 150 + ["ZQ#Z QZ!X~ jZ%Q{ ZX"]
    turns = [[{"from": "human", "value": "what"}, {"from": "gpt", "value": answer}] for answer in answers]
    write_rows(tmp_path / "text.jsonl", [{"conversations": pair} for pair in turns])
    run = tmp_path / "run"
    tilewright("train", project, "--out", run, "--set", "token_losses_mib=0.004")
    spikes = results("explain", run)[0]["spikes"]
    steps = {line["step"] for line in lines_of(run, "samples.jsonl") if 150 in line["packs"][0]}
    assert {step for step in steps if step > 40} <= {spike["step"] for spike in spikes} <= steps
    first = f"2:{spikes[0]['step']}"
    assert results("explain", run, "--step", first)[0]["rows"][0]["row"] == 150
    assert '"#"' in tilewright("explain", run, "--step", first, "--row", 150).stdout
    early = lines_of(run, "samples.jsonl")[0]["packs"][0][0]
    assert "token_losses_mib" in tilewright("explain", run, "--step", "2:1", "--row", early, status=1).stderr


def test_the_arithmetic_is_what_pytorch_counts_less_what_no_loss_needs(project, run):
    import torch
    from torch.utils.flop_counter import FlopCounterMode
    from transformers import AutoModelForImageTextToText

    model = AutoModelForImageTextToText.from_pretrained(project.parent / "model", attn_implementation="eager").float()
    text, side = model.config.text_config, model.config.vision_config.image_size[0]
    shown, expected = json_lines(tilewright("show", project, "--row", "all", "--json").stdout), 0
    for row in results("explain", run, "--step", "2:1")[0]["rows"]:
        pixels = {"pixel_values": torch.zeros(row["tiles"], 3, side, side)} if row["tiles"] else {}
        with FlopCounterMode(display=False) as counter:
            model(input_ids=torch.tensor([shown[row["row"]]["input_ids"]]), **pixels).logits.sum().backward()
        tokens, width = row["tokens"], text.hidden_size
        after_last_attention = width * (width + 3 * text.intermediate_size + text.vocab_size)
        masked = text.num_hidden_layers * width * tokens * (tokens - 1)
        expected += counter.get_total_flops() - 6 * (
            masked + (tokens - row["supervised_tokens"]) * after_last_attention
        )
    assert lines_of(run)[4]["flops"] == pytest.approx(expected, rel=2e-3)


def test_a_pair_is_explained_on_both_sides(tmp_path):
    stages = [{"stage": "preference", "steps": 2, "lr": 0.01}]
    project = small_project(tmp_path, stages, datasets={"text": {"annotation": "text.jsonl"}})
    pairs = [{"question": "what", "chosen": "red " * row + "tile", "rejected": "the left grid is"} for row in range(3)]
    write_rows(tmp_path / "text.jsonl", pairs)
    run = tmp_path / "run"
    tilewright("train", project, "--out", run)
    rows = results("explain", run, "--step", "preference:2")[0]["rows"]
    assert len(rows) == 3
    assert sum(row["share"] for row in rows) == pytest.approx(1, abs=1e-5)
    [pair], score = results("explain", run, "--step", "preference:1", "--row", 1), results("score", project)[1]
    assert pair["token_losses"] == pytest.approx(score["token_losses"], abs=1e-4)
    assert pair["rejected_losses"] == pytest.approx(score["rejected_token_losses"], abs=1e-4)
    assert "".join(pair["rejected_texts"]).startswith("the left grid is")

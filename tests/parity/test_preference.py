"""DPO and MPO with pictures, step by step against TRL and against transformers' autograd, and pairs as data."""

import copy
import json
import os
import random
import shutil

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # TRL's trainers report their use otherwise

import datasets
import pytest
import torch
import trl
from harness import json_lines, results, tilewright
from reference import EXACT, load, sides_of, token_losses
from small_models import TILE_SIDE, WORDS, write_model, write_rows
from small_runs import MACHINERY
from torch.nn.functional import logsigmoid
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, get_cosine_schedule_with_warmup

STEPS = 8
RATE = 1e-3
LIMITS = ["--max-tiles", 2, "--pack-tokens", 400]
TRAINING = ["--stage", "preference", "--packs-per-step", 2, "--steps", STEPS, "--warmup-steps", 1, "--lr", RATE]


def write_lines(file, rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def as_pair(row, draw):
    """Half of the rejected answers begin as the chosen one does."""
    *history, chosen = row["conversations"]
    start = chosen["value"].split()[: draw.choice([0, 2])]
    rejected = " ".join([*start, "not", *draw.choices(WORDS, k=draw.randint(0, 6))])
    return {"image": row["image"], "conversations": history, "chosen": chosen, "rejected": chosen | {"value": rejected}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, draw = tmp_path_factory.mktemp("pairs"), random.Random(1)
    write_model(folder)
    pairs = [as_pair(row, draw) for row in json_lines(write_rows(folder, 20).read_text())]
    write_lines(folder / "pairs.jsonl", pairs[:15])
    write_lines(folder / "val.jsonl", pairs[15:])
    return folder


def pairs_of(file):
    rows = json_lines(file.read_text())
    lines = results("show", file, "--model", file.parent / "model", "--row", "all", *LIMITS)
    return [sides_of(shown, rows[shown["row"]], file.parent, TILE_SIDE) for shown in lines]


def train(folder, run, *options, data="pairs.jsonl", **expectations):
    command = ["train", folder / data, "--model", folder / "model", "--out", run, *LIMITS, *TRAINING, *EXACT]
    return tilewright(*command, *options, **expectations)


def lines_of(run, name="metrics.jsonl"):
    return json_lines((run / name).read_text())


def replay(model, pairs, run, figures_of):
    """Trains `model` on the pairs of the run's steps. `figures_of` gives the loss and more of the run's figures."""
    for parameter in model.parameters():
        parameter.grad = torch.zeros_like(parameter)  # a step of text alone still decays the encoder
    optimiser = torch.optim.AdamW(model.parameters(), lr=RATE, weight_decay=0.05)
    schedule = get_cosine_schedule_with_warmup(optimiser, 1, STEPS)
    for ours, record in zip(lines_of(run), lines_of(run, "samples.jsonl"), strict=True):
        figures = figures_of([pairs[row] for pack in record["packs"] for row in pack])
        figures["loss"].backward()
        assert ours["grad_norm"] == pytest.approx(torch.nn.utils.clip_grad_norm_(model.parameters(), 1).item(), 2e-3)
        if ours["step"] <= 2:  # before any update, each margin is zero but for rounding
            del figures["accuracy"]
        assert {key: ours[key] for key in figures} == pytest.approx(
            {key: torch.as_tensor(value).item() for key, value in figures.items()}, abs=3e-4
        )
        optimiser.step()
        optimiser.zero_grad(set_to_none=False)
        schedule.step()
    assert ours["step"] == STEPS
    assert abs(ours["margin"]) > 0.05


def trl_batch(pairs):
    sides = [pair[side] for side in (0, 1) for pair in pairs]
    ids, labels = ([side[key][0] for side in sides] for key in ["input_ids", "labels"])
    pixels = [side["pixel_values"] for side in sides if "pixel_values" in side]
    return {
        "input_ids": pad_sequence(ids, batch_first=True),
        "attention_mask": pad_sequence([torch.ones_like(each) for each in ids], batch_first=True),
        "completion_mask": pad_sequence([(each != -100).long() for each in labels], batch_first=True),
    } | ({"pixel_values": torch.cat(pixels)} if pixels else {})


@pytest.mark.parametrize(
    ("options", "theirs"),
    [
        (["--objective", "dpo", "--beta", 0.3], {"loss_type": ["sigmoid"], "beta": 0.3}),
        (
            ["--set", "reward_shift=false", "--loss-weighting", "token"],
            {"loss_type": ["sigmoid", "bco_pair", "sft"], "loss_weights": [0.8, 0.2, 1.0]},
        ),
    ],
    ids=["dpo", "mpo"],
)
def test_steps_match_trl(folder, tmp_path, options, theirs):
    train(folder, tmp_path / "run", *options)
    model = load(folder / "model")
    tokenizer = AutoTokenizer.from_pretrained(folder / "model", eos_token="<|im_end|>", pad_token="<|im_end|>")
    trainer = trl.DPOTrainer(
        model,
        copy.deepcopy(model),
        trl.DPOConfig(tmp_path / "trl", use_cpu=True, bf16=False, **theirs),
        train_dataset=datasets.Dataset.from_list([{"prompt": "is", "chosen": " red", "rejected": " left"}]),
        processing_class=tokenizer,
    )
    names = {"margin": "margins", "accuracy": "accuracies", "chosen_reward": "chosen", "rejected_reward": "rejected"}

    def figures_of(pairs):
        loss = trainer.compute_loss(model.train(), trl_batch(pairs))
        return {"loss": loss} | {key: trainer._metrics["train"]["rewards/" + name][-1] for key, name in names.items()}

    replay(model, pairs_of(folder / "pairs.jsonl"), tmp_path / "run", figures_of)


def mpo_figures(model, reference, pairs, shift):
    """As in InternVL's paper, with each side as a sequence of its own."""
    losses = [[token_losses(model, side) for side in pair] for pair in pairs]
    with torch.no_grad():
        before = torch.tensor([[token_losses(reference, side).sum() for side in pair] for pair in pairs])
    chosen, rejected = (0.1 * (before - torch.stack([torch.stack([a.sum(), b.sum()]) for a, b in losses]))).T
    preference = -logsigmoid(chosen - rejected).mean()
    quality = -(logsigmoid(chosen - shift) + logsigmoid(shift - rejected)).mean()
    generation = torch.stack([each.mean() for each, _ in losses]).mean()
    return {
        "loss": 0.8 * preference + 0.2 * quality + generation,
        "preference_loss": preference,
        "quality_loss": quality,
        "generation_loss": generation,
        "margin": (chosen - rejected).mean(),
        "accuracy": (chosen > rejected).float().mean(),
        "reward_shift": shift,
    }, torch.cat([chosen, rejected]).tolist()


def test_the_preset_and_its_validation_match_autograd(folder, tmp_path):
    train(folder, tmp_path / "run", "--val", folder / "val.jsonl", "--set", "recompute_blocks=1")
    model, reference, rewards = load(folder / "model"), load(folder / "model"), []

    def figures_of(pairs):
        figures, more = mpo_figures(model, reference, pairs, sum(rewards) / max(1, len(rewards)))
        rewards.extend(more)
        return figures

    replay(model, pairs_of(folder / "pairs.jsonl"), tmp_path / "run", figures_of)
    last = lines_of(tmp_path / "run")[-1]
    assert abs(last["reward_shift"]) > 0.05
    with torch.no_grad():
        figures, _ = mpo_figures(model, reference, pairs_of(folder / "val.jsonl"), sum(rewards) / len(rewards))
    assert {key: last["val_" + key] for key in figures} == pytest.approx(
        {key: float(value) for key, value in figures.items()}, abs=1e-3
    )


def test_an_adapter_earns_the_rewards_that_transformers_finds_in_its_export(folder, tmp_path):
    adapter = ["--stage", "lora", "--objective", "mpo", "--loss-weighting", "sample", "--set", "lora_dropout=0.5"]
    train(folder, tmp_path / "run", *adapter, "--val", folder / "pairs.jsonl")
    tilewright("export", tmp_path / "run", "--out", tmp_path / "export")
    first, *_, last = lines_of(tmp_path / "run")
    with torch.no_grad():
        models = load(tmp_path / "export"), load(folder / "model")
        figures, _ = mpo_figures(*models, pairs_of(folder / "pairs.jsonl"), last["val_reward_shift"])
    assert first["margin"] == 0
    assert figures["margin"] > 0.05
    for key in ["loss", "margin", "accuracy"]:
        assert last["val_" + key] == pytest.approx(figures[key].item(), abs=1e-3)


def test_packing_changes_nothing(folder, tmp_path):
    for name, tokens in [("small", 400), ("large", 16384)]:
        train(folder, tmp_path / name, "--pack-tokens", tokens, "--packs-per-step", 99)
    for small, large in zip(lines_of(tmp_path / "small"), lines_of(tmp_path / "large"), strict=True):
        for key in ["loss", "grad_norm", "tokens", "margin", "reward_shift"]:
            assert small[key] == pytest.approx(large[key], rel=1e-3, abs=1e-4), key


def test_a_resume_keeps_the_reference_and_the_shift(folder, tmp_path):
    def outcome(run):
        weights = (max((run / "checkpoints").iterdir()) / "weights.safetensors").read_bytes()
        return [line | MACHINERY for line in lines_of(run)], weights, lines_of(run, "reference/1-train.jsonl")

    whole = tmp_path / "whole"
    train(folder, whole, "--save-every", 5)
    assert sorted(line["row"] for line in lines_of(whole, "reference/1-train.jsonl")) == list(range(15))
    assert lines_of(whole)[0]["margin"] == 0

    midway = shutil.copytree(whole, tmp_path / "midway")
    shutil.rmtree(max((midway / "checkpoints").iterdir()))
    without_reference = shutil.copytree(midway, tmp_path / "without")
    train(folder, midway, "--resume")
    assert outcome(midway) == outcome(whole)
    shutil.rmtree(without_reference / "reference")
    assert "1-train.jsonl: row" in train(folder, without_reference, "--resume", status=1).stderr

    early = shutil.copytree(whole, tmp_path / "early", ignore=shutil.ignore_patterns("*-step-*"))
    first_pack = lines_of(whole, "samples.jsonl")[0]["packs"][0]
    scores = (early / "reference/1-train.jsonl").read_text().splitlines(keepends=True)
    (early / "reference/1-train.jsonl").write_text("".join(scores[: len(first_pack)]) + '{"row":')
    train(folder, early, "--resume")
    assert outcome(early) == outcome(whole)


def test_the_reference_is_the_model_that_the_stage_before_left(folder, tmp_path):
    stages = [{"stage": "2", "lr": 1e-2, "steps": 3}, {"stage": "preference", "steps": 2}]
    files = {"plain": {"annotation": str(folder / "rows.jsonl")}, "pairs": {"annotation": str(folder / "pairs.jsonl")}}
    project = write_lines(
        tmp_path / "project.json", [{"format": "tilewright-project", "version": 1, "datasets": files, "stages": stages}]
    )
    run = tmp_path / "run"
    said = tilewright("train", project, "--model", folder / "model", "--out", run, *LIMITS, *EXACT).stderr
    assert "stage 2 trains on the chosen side alone of 15 pairs" in said
    assert "stage preference leaves out 20 rows of plain" in said

    after_stage_2 = min((run / "checkpoints").iterdir())
    scores = results("score", folder / "pairs.jsonl", "--model", after_stage_2, *LIMITS, *EXACT)
    references = lines_of(run, "reference/2-train.jsonl")
    assert 0 < len(references) < 15  # only what its two steps reach
    for line in references:
        score = scores[line["row"] - 20]
        assert line["chosen"] == pytest.approx(-sum(score["token_losses"]), abs=1e-3)
        assert line["rejected"] == pytest.approx(-sum(score["rejected_token_losses"]), abs=1e-3)


def test_a_pair_takes_its_shared_beginning_once(folder, tmp_path):
    common = [folder / "pairs.jsonl", "--model", folder / "model", *LIMITS]
    taken = chosen = 0
    for shown in results("show", *common, "--row", "all"):
        sides = [shown["input_ids"], shown["rejected"]["input_ids"]]
        assert shown["shared_tokens"] == [a == b for a, b in zip(*sides, strict=False)].index(False) - 1
        taken += len(sides[0]) + len(sides[1]) - shown["shared_tokens"]
        chosen += len(sides[0])
    (report,) = results("check", *common)
    assert (report["pairs"], report["tokens"]) == (15, taken)
    (packing,) = results("pack", *common)
    assert packing["token_fill"] == pytest.approx(taken / (400 * packing["packs"]))
    for stage, tokens in [("preference", taken), ("finetune", chosen)]:
        train(folder, tmp_path / stage, "--stage", stage, "--packs-per-step", 99, "--steps", 1)
        assert lines_of(tmp_path / stage)[0]["tokens"] == tokens


def test_every_row_is_accounted_for(folder, tmp_path):
    def turns(*texts):
        return [{"role": ["user", "assistant"][index % 2], "content": text} for index, text in enumerate(texts)]

    picture = {"image": "1-0.png"}
    rows = [
        {"question": "what", "chosen": "red", "rejected": "left"},
        {"question": "what", "chosen": "red", "rejected": "red"},
        {"question": "what", "chosen": "red", "rejected": "left " * 400},
        {"chosen": turns("a", "red", "<image>", "42"), "rejected": turns("a", "left", "<image>", "42")} | picture,
        {"messages": turns("what", "red")},
        {"messages": turns("what", "red", "is"), "chosen": "left " * 400, "rejected": "red"},
    ]
    write_lines(folder / "mixed.jsonl", rows)
    train(folder, tmp_path / "run", "--accept-excluded", data="mixed.jsonl")
    found = {line["line"]: line["code"] for line in lines_of(tmp_path / "run", "findings.jsonl")}
    assert found == {2: "identical-pair", 3: "over-length", 4: "pair-images", 5: "no-pair", 6: "over-length"}
    assert {row for line in lines_of(tmp_path / "run", "samples.jsonl") for row in line["packs"][0]} == {0}
    assert "has no preference pairs" in train(folder, tmp_path / "none", data="rows.jsonl", status=1).stderr


def test_a_pair_over_a_limit_loses_tiles_and_keeps_its_answers(folder):
    row = {"image": "1-0.png", "question": "what", "chosen": "red", "rejected": "left under the grid"}
    common = [write_lines(folder / "one.jsonl", [row]), "--model", folder / "model", "--row", 0, "--min-tiles", 4]
    (whole,) = results("show", *common)
    length = len(whole["rejected"]["input_ids"])
    unit = length + len(whole["input_ids"]) - whole["shared_tokens"]
    for option, least in [("--max-length", length), ("--pack-tokens", unit)]:
        assert results("show", *common, option, least) == [whole]
        (cut,) = results("show", *common, option, least - 1)
        assert cut["images"][0]["tiles"] < whole["images"][0]["tiles"]
        assert cut["rejected"]["labels"][-12:] == whole["rejected"]["labels"][-12:]

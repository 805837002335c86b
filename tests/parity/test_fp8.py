"""Training in FP8, against transformers with its blocks' linear layers rounded by torch's own float8 types."""

import json

import torch
from harness import json_lines, tilewright
from reference import load, samples_of, token_losses
from small_models import write_decoder
from transformers import get_cosine_schedule_with_warmup

STEPS = 4
RATE = 1e-2


def rounded(values, peak, kind=torch.float8_e4m3fn, limit=128):
    scale = 2 ** (peak.log2().floor() + 1) / limit
    return (values / scale).clamp(-limit, limit).to(kind).float() * scale


class Fp8Product(torch.autograd.Function):
    @staticmethod
    def forward(context, rows, weight, rows_peak, weight_peak):
        rows, weight = rounded(rows, rows_peak), rounded(weight, weight_peak)
        context.save_for_backward(rows, weight)
        return rows @ weight.T

    @staticmethod
    def backward(context, gradient):
        rows, weight = context.saved_tensors
        gradient = rounded(gradient, gradient.abs().max(), torch.float8_e5m2, 32768)
        return gradient @ weight, gradient[0].T @ rows[0], None, None


def share_a_scale(layers, computed_rows):
    def hook(own, inputs, _):
        [rows] = inputs
        peaks = rows[0, computed_rows].abs().max(), max(layer.weight.abs().max() for layer in layers)
        return Fp8Product.apply(rows, own.weight, *peaks) + (0 if own.bias is None else own.bias)

    for layer in layers:
        layer.register_forward_hook(hook)


def in_fp8(model, sample):
    """Fused matrices have one scale, and the last block's second half sees only the rows that have a target."""
    targets = (sample["labels"][0, 1:] != -100).nonzero()
    for block in model.model.layers:
        attention, mlp = block.self_attn, block.mlp
        share_a_scale([attention.q_proj, attention.k_proj, attention.v_proj], slice(None))
        for layers in [attention.o_proj], [mlp.gate_proj, mlp.up_proj], [mlp.down_proj]:
            share_a_scale(layers, targets if block is model.model.layers[-1] else slice(None))
    return model


def figures_of(model, sample):
    optimiser = torch.optim.AdamW(model.parameters(), lr=RATE, weight_decay=0.01)
    schedule = get_cosine_schedule_with_warmup(optimiser, 1, STEPS)
    figures = []
    for _ in range(STEPS):
        losses = token_losses(model, sample)
        losses.sum().backward()  # divided afterwards, as in Tilewright, or other gradients would be rounded
        for parameter in model.parameters():
            parameter.grad /= len(losses)
        figures.append([losses.mean().item(), torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0).item()])
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return torch.tensor(figures)


def test_losses_and_gradients_follow_torchs_float8(tmp_path):
    folder, rows, run = tmp_path / "decoder", tmp_path / "rows.jsonl", tmp_path / "run"
    write_decoder(folder, "qwen2")
    turns = [{"from": "human", "value": "red seven"}, {"from": "gpt", "value": "grid seven a tile"}]
    rows.write_text(json.dumps({"conversations": turns}) + "\n")
    options = ["--stage", "finetune", "--template", "chatml", "--lr", RATE, "--steps", STEPS, "--warmup-steps", 1]
    options += ["--packs-per-step", 1, "--device", "cpu", "--dtype", "float32", "--set", "fp8=true"]
    tilewright("train", rows, "--model", folder, "--out", run, *options)

    lines = json_lines((run / "metrics.jsonl").read_text())
    ours = torch.tensor([[line["loss"], line["grad_norm"]] for line in lines])
    [sample] = samples_of(rows, folder, 0, "--template", "chatml")
    expected, unrounded = figures_of(in_fp8(load(folder), sample), sample), figures_of(load(folder), sample)
    # One value that rounds the other way moves many after it, so the measure is what FP8 itself changes.
    assert ((ours - expected).abs().sum(0) < 0.2 * (unrounded - expected).abs().sum(0)).all(), (
        ours,
        expected,
        unrounded,
    )

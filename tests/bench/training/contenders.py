"""Runs each contender of a cell in a process of its own, so that its memory is its own."""

import json
import multiprocessing
import os
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor

import stock_peer
import torch
import tuned_peer
from harness import BUILD, json_lines, results
from peer import ON_GPU, Task
from reference import DEVICE

LOSS_TOLERANCE = 0.03


def in_own_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def run_ours(options, run):
    engine = subprocess.Popen([BUILD / "bin/tilewright", "train", *map(str, options), "--out", run], stdout=2)
    _, status, usage = os.wait4(engine.pid, 0)
    assert status == 0, "Tilewright failed"
    metrics = json_lines((run / "metrics.jsonl").read_text())

    def column(key):
        return [line.get(key) for line in metrics]

    return {
        "device": json.loads((run / "run.json").read_text())["device"],
        "losses": column("loss"),
        "seconds": column("seconds"),
        "memory": max(column("memory_bytes")) if ON_GPU else usage.ru_maxrss * 1024,
        **{key: column(key) for key in ["lr", "flops", "peak_share", "wait_seconds"]},
    }


def peak_flops(ours, dtype):
    """The maker's figure for a GPU that Tilewright knows, else that of a large product."""
    if ours["peak_share"][0]:
        return ours["flops"][0] / ours["seconds"][0] / ours["peak_share"][0]
    side = 8192 if ON_GPU else 2048
    matrix, times = torch.randn(side, side, device=DEVICE).to(dtype), []
    for _ in range(8):
        began = time.perf_counter()
        float((matrix @ matrix)[0, 0])
        times.append(time.perf_counter() - began)
    del matrix
    torch.cuda.empty_cache()
    return 2 * side**3 / min(times)


def task_of(run, ours, rows_file, model, stage, data_options):
    """The run's steps, for a peer. The ids and grids are `show`'s; the pixels are the peer's own."""
    rows = json_lines(rows_file.read_text())
    shown = {line["row"]: line for line in results("show", *data_options, "--row", "all")}
    for number, line in shown.items():
        line["file"] = rows_file.parent / rows[number].get("image", "")
    for file in run.glob("reference/*-train.jsonl"):
        for line in json_lines(file.read_text()):
            shown[line["row"]]["reference"] = [line["chosen"], line["rejected"]]
    records = json_lines((run / "samples.jsonl").read_text())
    steps = [[shown[row] for pack in record["packs"] for row in pack] for record in records]
    return Task(model, stage, torch.bfloat16 if "bfloat16" in ours["device"] else torch.float32, steps, ours["lr"])


def require_agreement(peer, theirs, ours, rounding=0):
    for step, (their, our) in enumerate(zip(theirs, ours, strict=True), 1):
        limit = LOSS_TOLERANCE * our + rounding
        assert abs(their - our) <= limit, f"step {step}: {peer}'s loss is {their}, and ours {our}"


def rounding_of_rewards(task, their_references):
    """DPO's loss is a small difference of sums in the hundreds. This is how far rounding alone moves a pair's margin,
    as the two programs' sums on the same weights show. It vanishes in float32."""
    ours = torch.tensor([row["reference"] for step in task.steps for row in step])
    theirs = torch.tensor(their_references)
    torch.testing.assert_close(theirs, ours, rtol=LOSS_TOLERANCE, atol=0)
    return tuned_peer.BETA * float((theirs - ours).diff().abs().mean())


def run_stock(task, ours):
    result = in_own_process(stock_peer.train, task)
    require_agreement("stock", result["losses"][:1], ours["losses"][:1])
    return result


def run_tuned(task, ours, pack_tokens, liger_blocks):
    most_tokens = pack_tokens
    while True:
        try:
            result = in_own_process(tuned_peer.train, task, most_tokens, liger_blocks)
            break
        except torch.OutOfMemoryError:
            most_tokens //= 2
            if most_tokens < 1024:
                raise
    references = result.pop("references")
    result["rounding"] = rounding_of_rewards(task, references) if references else 0
    require_agreement("tuned", result["losses"], ours["losses"], result["rounding"])
    return result

"""Times `chat` and `eval` beside transformers' `generate`, on DINOv2-small joined to SmolLM2-135M-Instruct.

Both sides run greedily in the same precision, and the loading of the model is left out. transformers gets ready
tensors, fused attention and left-padded batches of prompts of like length; Tilewright's time includes reading and
tiling the pictures. The figures are answer tokens per second, each side counting its own.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ["parity", "bench/training"])

import torch
import transformers
from harness import BUILD, json_lines, results, tilewright
from peer import keep_freed_memory
from real_model import TILE_SIDE, assemble
from reference import DEVICE, load, samples_of

TOPICS = ["tides", "bread", "volcanoes", "chess", "vaccines", "bridges", "rainbows", "bees"]
TASKS = ["Explain {} to a child.", "Write a long essay on {}.", "List ten facts about {}.", "Tell a story about {}."]


def write_rows(folder, count, pictures):
    rows = []
    for row in range(count):
        question = TASKS[row // len(TOPICS) % len(TASKS)].format(TOPICS[row % len(TOPICS)])
        turns = [{"from": "human", "value": "<image>\n" * bool(pictures) + question}, {"from": "gpt", "value": "No."}]
        rows.append({"conversations": turns} | ({"image": str(pictures[row])} if pictures else {}))
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "rows.jsonl"


def prompts_of(rows, folder):
    samples = samples_of(rows, folder, TILE_SIDE, "--max-tiles", 1)
    for sample in samples:
        sample["input_ids"] = sample["input_ids"][0, : int((sample.pop("labels")[0] != -100).int().argmax())]
    return sorted(samples, key=lambda sample: len(sample["input_ids"]))


def peer_speed(model, stop, prompts, batch_size, most_tokens):
    def padded(rows):
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_side="left").to(DEVICE)

    tokens, began = 0, time.perf_counter()
    for first in range(0, len(prompts), batch_size):
        batch = prompts[first : first + batch_size]
        ids = [prompt["input_ids"] for prompt in batch]
        inputs = {"input_ids": padded(ids), "attention_mask": padded([torch.ones_like(each) for each in ids])}
        if "pixel_values" in batch[0]:
            inputs["pixel_values"] = torch.cat([prompt["pixel_values"] for prompt in batch]).to(DEVICE, model.dtype)
        output = model.generate(**inputs, max_new_tokens=most_tokens, do_sample=False, pad_token_id=stop)
        tokens += int((output[:, inputs["input_ids"].shape[1] :] != stop).sum())
    return tokens / (time.perf_counter() - began)


def chat_speed(rows, options):
    command = [BUILD / "bin/tilewright", "chat", "--json", *map(str, options)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:

        def ask(request):
            print(json.dumps(request | {"reset": True}), file=engine.stdin, flush=True)
            return len(next(line for line in map(json.loads, engine.stdout) if "delta" not in line)["token_ids"])

        ask({"prompt": "Hello", "max_new_tokens": 2})
        began = time.perf_counter()
        tokens = sum(
            ask({"prompt": row["conversations"][0]["value"], "images": [row["image"]] if "image" in row else []})
            for row in json_lines(rows.read_text())
        )
        return tokens / (time.perf_counter() - began)


def eval_speed(rows, options, batch_size):
    [report] = results("eval", rows, *options, "--batch-size", batch_size)
    return report["tokens"] / report["seconds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dtype", default="bfloat16", choices=["bfloat16", "float32"])
    parser.add_argument("--rows", type=int, default=64)
    parser.add_argument("--batch-size", type=int, default=32)
    parser.add_argument("--max-new-tokens", type=int, default=128)
    arguments = parser.parse_args()
    keep_freed_memory()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = assemble(scratch / "model")
        tilewright("demo", scratch / "demo")
        pictures = sorted((scratch / "demo").rglob("*.jpg"))
        assert len(pictures) >= arguments.rows
        model = load(folder, getattr(torch, arguments.dtype)).to(DEVICE)
        stop = transformers.AutoTokenizer.from_pretrained(folder).convert_tokens_to_ids("<|im_end|>")
        options = ["--model", folder, "--device", DEVICE, "--dtype", arguments.dtype, "--max-tiles", 1]
        options += ["--max-new-tokens", arguments.max_new_tokens]
        print(f"{DEVICE}, {arguments.dtype}\n{'':<16}Tilewright  transformers  ratio  (tokens/s)")
        for command, count, size in [("chat", 3, 1), ("eval", arguments.rows, arguments.batch_size)]:
            for kind, images in [("text", None), ("picture", pictures)]:
                rows = write_rows(scratch, count, images)
                prompts = prompts_of(rows, folder)
                ours = chat_speed(rows, options) if command == "chat" else eval_speed(rows, options, size)
                peer_speed(model, stop, prompts[:1], 1, 2)
                theirs = peer_speed(model, stop, prompts, size, arguments.max_new_tokens)
                print(f"{command + ', ' + kind:<16}{ours:>10.1f}{theirs:>14.1f}{ours / theirs:>7.2f}", flush=True)


if __name__ == "__main__":
    main()

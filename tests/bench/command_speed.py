"""Times every command that needs no network, on a small and a large input, with the demo's model. The commands run in
the order shown and share a cache, which is empty at first. The rows are check_speed.py's.

The model is tiny, so a command that runs it shows what surrounds the model: starting, reading and writing.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from check_speed import BUILD, write_data

MODEL = "--model demo/model"
DATA = f"rows.jsonl {MODEL} --cache cache --max-tiles 2"
TRAIN = f"train {DATA} --stage 2 --accept-excluded --packs-per-step 1 --pack-tokens 4096"
COMMANDS = {
    "check --quick": f"check {DATA} --quick",
    "check": f"check {DATA}",
    "show, one row": f"show {DATA} --row 1",
    "show, all rows": f"show {DATA} --row all --json",
    "pack": f"pack {DATA}",
    "import": "import images --labels labels.csv --prompt Read --out imported",
    "curate": f"curate {DATA} --drop duplicate,near-duplicate,repetition --out clean",
    "curate drop": f"curate drop {DATA} --rows 1",
    "bundle": f"bundle {DATA} --out bundled",
    "tokenizer encode": "tokenizer encode --model model texts.jsonl --count",
    "tokenizer train": "tokenizer train texts.jsonl --vocab-size 8000 --out vocabulary",
    "train --dry-run": f"{TRAIN} --dry-run",
    "train --dry-run --val": f"{TRAIN} --dry-run --val 0.05",
    "train, 5 steps": f"{TRAIN} --steps 5 --save-every 2 --out run",
    "status": "status run",
    "explain": "explain run --step 2:3",
    "curves": "curves run --out curves.csv",
    "branch": "branch run --from 2:4 --out branch",
    "train --resume, 1 step": "train branch --resume",
    "export": "export run --out tuned",
    "tokenizer add": f"tokenizer add {MODEL} --token word --out added",
    "assemble": "assemble --vision demo/model --llm demo/model --out assembled",
    "chat": "chat --model run --prompt Hello --max-new-tokens 16",
    "score, 200 rows": "score demo/heldout.jsonl --model run",
    "eval, 200 rows": "eval demo/heldout.jsonl --model run --max-new-tokens 8",
    "doctor": "doctor",
}


def write_inputs(folder, rows):
    write_data(folder, rows, 3)
    pictures = sorted(path.name for path in (folder / "images").glob("*/*"))
    (folder / "labels.csv").write_text("file,total\n" + "".join(f"{name},{len(name)}\n" for name in pictures))
    with (folder / "rows.jsonl").open() as lines, (folder / "texts.jsonl").open("w") as texts:
        texts.writelines(json.dumps(line) + "\n" for line in lines)


def measure(folder, words):
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as notes:
        process = subprocess.Popen(
            [BUILD / "bin/tilewright", *words], cwd=folder, stdout=subprocess.DEVNULL, stderr=notes
        )
        _, status, usage = os.wait4(process.pid, 0)
        notes.seek(0)
        assert status == 0 or words[0] == "check", notes.read()  # some rows are broken on purpose
    return f"{time.perf_counter() - began:.2f} s, {usage.ru_maxrss // 1024:,} MiB"


def measure_all(rows):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor(1) as writer:  # a child's peak memory starts from its parent's
            writer.submit(write_inputs, folder, rows).result()
        return {name: measure(folder, command.split()) for name, command in ({"demo": "demo demo"} | COMMANDS).items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[300, 100_000])
    sizes = parser.parse_args().rows
    columns = [measure_all(rows) for rows in sizes]
    print("| Command |", *(f"{rows:,} rows |" for rows in sizes))
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name]} |" for column in columns))


if __name__ == "__main__":
    main()

"""Times training in Tilewright and in two peers on transformers, from the image files to the optimiser's step.

All three train the same parameters in the same precision on the same rows. Only real tokens count, a shared beginning
once for each sequence that has it, and the first step is left out. Results add up in --results, whose table is printed.
Set TILEWRIGHT_TEST_DEVICE=cuda for a GPU.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[2] / "parity"))

from cells import CPU_CELLS, GPU_CELLS, VARIANTS, Cell
from contenders import in_own_process, peak_flops, run_ours, run_stock, run_tuned, task_of
from harness import json_lines
from mixes import write_mix
from peer import ON_GPU
from reference import DEVICE
from shapes import write_model
from table import print_table
from tuned_peer import sides_of

CELLS = GPU_CELLS if ON_GPU else CPU_CELLS


def inputs_of(cell, arguments):
    """Written once, and kept for the cells that follow. Only one model is kept, since the 8B takes 16 GB."""
    work, pictures = arguments.work, 8 * arguments.steps * arguments.packs * (1 + ON_GPU)
    model = work / "models" / f"{cell.shape}-{arguments.layers}"
    if not model.exists():
        shutil.rmtree(model.parent, ignore_errors=True)
        model.parent.mkdir(parents=True)
        in_own_process(write_model, cell.shape, model.with_name("unfinished"), arguments.layers)
        model.with_name("unfinished").rename(model)
    data = work / f"{cell.mix}-{'small' if cell.shape == 'small' else 'large'}-{pictures}"
    if not (data / "rows.jsonl").exists():
        shutil.rmtree(data, ignore_errors=True)
        write_mix(cell.mix, data, model, pictures)
    return model, data / "rows.jsonl"


def measure(cell, arguments, scratch):
    model, rows = inputs_of(cell, arguments)
    pack_tokens = cell.pack_tokens(arguments.pack_tokens)
    data = [rows, "--model", model, "--max-tiles", arguments.max_tiles, "--pack-tokens", pack_tokens]
    data += ["--cache", scratch / "cache"]
    options = [*data, "--stage", cell.stage, "--steps", arguments.steps, "--packs-per-step", arguments.packs]
    options += ["--device", DEVICE, "--dtype", arguments.dtype, "--loss-weighting", "token", "--drop-path", 0]
    options += ["--set", "sample_rows=0"] + ([] if cell.variant == "features" else ["--set", "feature_cache=0"])
    options += ["--objective", "dpo", "--lr", 1e-6] if cell.mix == "pairs" else []
    options += [word for setting in VARIANTS[cell.variant] + arguments.set for word in ["--set", setting]]
    if cell.variant == "features":
        run_ours(options, scratch / "first")
        shutil.rmtree(scratch / "first")
    ours = run_ours(options, scratch / "run")
    task = task_of(scratch / "run", ours, rows, model, cell.stage, data)
    shutil.rmtree(scratch / "run")
    tokens = [sum(len(side["input_ids"]) for row in step for side in sides_of(row)) for step in task.steps]
    name = f"{cell.name}, {arguments.layers} layers" if arguments.layers else cell.name  # a trial fills no cell
    entry = {"cell": name, "tokens": tokens, "ours": ours, "peak_flops": peak_flops(ours, task.dtype)}
    peers = [peer for peer in cell.peers if peer in arguments.peers]
    if "stock" in peers:
        entry["stock"] = run_stock(task, ours)
    if "tuned" in peers:
        entry["tuned"] = run_tuned(task, ours, pack_tokens * arguments.packs, arguments.liger_blocks)
    return entry


def main():
    parser = argparse.ArgumentParser(prog="tests/bench/training", description=__doc__)
    parser.add_argument("cells", nargs="*", help="`missing`, or any of: " + ", ".join(cell.name for cell in CELLS))
    parser.add_argument("--results", type=Path, default=Path("build/training-speed.jsonl"))
    parser.add_argument("--work", type=Path, default=Path("build/training-speed"), help="for models and pictures")
    parser.add_argument("--steps", type=int, default=7 if ON_GPU else 4)
    parser.add_argument("--packs", type=int, default=2 if ON_GPU else 1, help="in a step")
    parser.add_argument("--pack-tokens", type=int, default=16384 if ON_GPU else 2048)
    parser.add_argument("--max-tiles", type=int, default=12 if ON_GPU else 2)
    parser.add_argument("--dtype", default="auto")
    parser.add_argument("--layers", type=int, default=0, help="cuts the random models, to try the benchmark itself")
    parser.add_argument("--peers", nargs="*", default=["stock", "tuned"])
    parser.add_argument("--liger-blocks", action="store_true", help="Liger's kernels in place of a compiled decoder")
    parser.add_argument("--set", action="append", default=[], help="a setting for Tilewright")
    arguments = parser.parse_args()
    arguments.work = arguments.work.resolve()
    arguments.work.mkdir(parents=True, exist_ok=True)
    entries = json_lines(arguments.results.read_text()) if arguments.results.exists() else []
    cells = [Cell(*name.split("/")) for name in arguments.cells if name != "missing"]
    if "missing" in arguments.cells:
        cells += [cell for cell in CELLS if cell.name not in [entry["cell"] for entry in entries]]
    failed = []
    for cell in cells:
        began = time.perf_counter()
        try:
            with tempfile.TemporaryDirectory(dir=arguments.work) as scratch:
                entries.append(measure(cell, arguments, Path(scratch)))
        except Exception:  # or `missing` would never get past this cell
            traceback.print_exc()
            failed.append(cell.name)
            continue
        with arguments.results.open("a") as file:
            print(json.dumps(entries[-1]), file=file)
        print(f"{cell.name} took {time.perf_counter() - began:.0f} s", file=sys.stderr)
    print_table(entries, CELLS)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()

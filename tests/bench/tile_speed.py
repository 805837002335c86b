"""Times the way from an image file to its tiles (at most 12 and a thumbnail) on one core, beside torchvision's 8-bit
path and upstream's Pillow path. Each figure is the mean over a set's files of the least CPU time of five tries.
Build the target tile_speed first."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ["parity", "bench/training"])

import reference
import torch
import torchvision_tiles
from harness import BUILD, SHARED
from mixes import SIZES, draw_page
from peer import TILE_SIDE, keep_freed_memory
from PIL import Image
from transformers.models.got_ocr2.image_processing_got_ocr2 import get_optimal_tiled_canvas

TRIES = 5


def grid_of(file):
    columns, rows = get_optimal_tiled_canvas(Image.open(file).size[::-1], (TILE_SIDE, TILE_SIDE), 1, 12)
    return {"columns": columns, "rows": rows, "tiles": columns * rows + (columns * rows > 1)}


def least_seconds(tiles_of, file):
    grid, times = grid_of(file), []
    for _ in range(TRIES):
        began = time.process_time()
        tiles_of(file, grid, TILE_SIDE)
        times.append(time.process_time() - began)
    return min(times)


def compare(name, files):
    output = subprocess.check_output([BUILD / "bin/tile_speed", str(TRIES), *files], text=True).split()
    decoding, ours = (sum(map(float, output[column::2])) for column in [0, 1])
    peers = [sum(least_seconds(peer.tiles_of, file) for file in files) for peer in [torchvision_tiles, reference]]
    times = "".join(f"{1000 * seconds / len(files):>12.2f}" for seconds in [ours, decoding, *peers])
    print(f"{name:<16}{len(files):>5}{times}{peers[0] / ours:>8.2f}", flush=True)


def main():
    torch.set_num_threads(1)
    keep_freed_memory()
    print(f"{'ms a picture':<16}files  Tilewright    decoding torchvision      Pillow   ratio")
    with tempfile.TemporaryDirectory() as scratch:
        for suffix in ["jpg", "png"]:
            pages = [Path(scratch) / f"{index}.{suffix}" for index in range(len(SIZES))]
            for page, size in zip(pages, SIZES, strict=True):
                draw_page(page, size, random.Random(0))
            compare(f"drawn, {suffix}", pages)
    for name, folder in [("MATH-V", "math-v/images"), ("photographs", "images/photos")]:
        if files := sorted((SHARED / folder).glob("*.jpg"))[:40]:
            compare(name, files)


if __name__ == "__main__":
    main()

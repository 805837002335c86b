"""Times `check --quick` beside check_baseline.py, with Qwen2.5's vocabulary, and requires that their totals agree.

The rows have one to three exchanges of English prose from Python's documentation. Four in five have a picture, and one
in a thousand is broken. Each picture is a name of its own for one of 64 JPEG and PNG files, and all are in the page
cache as far as they fit. Needs the packages of installer/packages/apt-bench.txt.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "parity"))

from harness import BUILD, SHARED

PICTURE_FILES = 64
LINKS_PER_FILE = 60_000  # ext4 allows 65,000


def write_model(folder):
    from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers

    source = SHARED / "tokenizers"
    tokenizer = Tokenizer(models.BPE.from_file(str(source / "qwen2.5/vocab.json"), str(source / "qwen2.5/merges.txt")))
    pattern = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|"
    split = pre_tokenizers.Split(Regex(pattern + r"\s+(?!\S)|\s+"), "isolated")
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, pre_tokenizers.ByteLevel(False, use_regex=False)])
    added = json.loads((source / "internvl3-qwen2.5/tokenizer_config.json").read_text())["added_tokens_decoder"]
    tokenizer.add_tokens([AddedToken(**token) for token in added.values()])
    folder.mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {"model_type": "internvl", "template": "internvl2_5", "system_message": "You are a helpful assistant."}
    (folder / "config.json").write_text(json.dumps(config))


def picture_name(number):
    return f"images/{number // 10_000:04}/{number:09}.{'png' if number % 8 == 0 else 'jpg'}"


def write_pictures(folder, count, draw):
    from PIL import Image

    for number in range(count):
        path = folder / picture_name(number)
        if number % 10_000 == 0:
            path.parent.mkdir(parents=True)
        place = number % (PICTURE_FILES * LINKS_PER_FILE)
        if place < PICTURE_FILES:
            Image.radial_gradient("L").resize((draw.randint(300, 900), draw.randint(300, 900))).convert("RGB").save(
                path
            )
        else:
            os.link(folder / picture_name(number - place + place % PICTURE_FILES), path)


def write_data(folder, rows, rows_per_picture):
    draw = random.Random(0)
    files = sorted(Path("/usr/share/doc").glob("python3.*/html/_sources/**/*.txt"))
    assert files, "install the packages of installer/packages/apt-bench.txt"
    paragraphs = (" ".join(part.split()) for file in files for part in file.read_text().split("\n\n"))
    texts = [json.dumps(text)[1:-1] for text in paragraphs if 40 < len(text) < 1000 and text[0].isalpha()]
    questions = [text for text in texts if len(text) < 120]
    write_model(folder / "model")
    write_pictures(folder, rows // rows_per_picture + 1, draw)
    with (folder / "rows.jsonl").open("w") as out:
        for row in range(rows):
            image = f'"image": "{picture_name(row // rows_per_picture)}", ' if row % 5 else ""
            marks = ["<image>\\n" if image else "", "", ""][: draw.choice([1, 1, 2, 3])]
            turns = ", ".join(
                f'{{"from": "human", "value": "{mark}{draw.choice(questions)}"}}, '
                f'{{"from": "gpt", "value": "{draw.choice(texts)}"}}'
                for mark in marks
            )
            out.write(f'{{"id": {row}, {image}"conversations": [{turns}]{"" if row % 1000 == 999 else "}"}\n')


def measure(name, command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        head = process.stdout.read(1024).decode(errors="replace")
        while process.stdout.read(1 << 20):
            pass
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - start
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{name:16} {seconds:8.2f} s {cpu:8.2f} s of CPU {usage.ru_maxrss / 1024:6.0f} MiB in the largest process")
    return seconds, cpu, json.loads(head.split(',"datasets"')[0].rstrip("}\n") + "}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--rows-per-picture", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="keeps the data there, and reuses what is there")
    parser.add_argument("--no-baseline", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        if not (folder / "rows.jsonl").exists():
            folder.mkdir(exist_ok=True)
            if (writer := os.fork()) == 0:  # a child's peak memory starts from its parent's
                write_data(folder, options.rows, options.rows_per_picture)
                os._exit(0)
            os.waitpid(writer, 0)
        shutil.rmtree(folder / "cache", ignore_errors=True)
        data = [folder / "rows.jsonl", "--model", folder / "model"]
        command = [BUILD / "bin/tilewright", "check", *data, "--quick", "--json", "--cache", folder / "cache"]
        seconds, cpu, totals = measure("check --quick", command)
        measure("again, cached", command)
        print(totals)
        if not options.no_baseline:
            baseline = measure("Python", [sys.executable, Path(__file__).with_name("check_baseline.py"), *data])
            assert baseline[2].items() <= totals.items(), baseline[2]
            print(f"The totals agree. {baseline[0] / seconds:.1f}x by the clock, {baseline[1] / cpu:.1f}x by CPU time.")


if __name__ == "__main__":
    main()

"""Seeded text that is hard on tokenizers, and the real tokenizers to try it on."""

import json
import random
import shutil
import tempfile
from pathlib import Path

import huggingface_hub
import pytest
from harness import json_lines, shared, tilewright

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GPT2 = "openai-community/gpt2"
SYSTEM = "Look closely."

WORDS = [
    "The quick brown fox doesn't jump; we'll see, I'M sure THEY'RE here 'ſ internationalisation",
    "台风又双叒叕来了 ，。！？「」 こんにちは カタカナ 한국어 Привет Ελληνικά مرحبا שלום नमस्ते สวัสดี",
    "😀 👩‍👩‍👧 🇩🇪 👍🏽 ❤️ 𝒳 𠮷 ½ ² Ⅷ ٣٤ １２ 3.14159 1,000,000 2024",
]
FRAGMENTS = [
    *(word for line in WORDS for word in line.split()),
    *["e\u0301", "a\u0323\u0307", "a\u0307\u0323", "\u212b", "\u1112\u1161\u11ab", "\u0958", "か\u3099", "=\u0338"],
    *["def f(x):\n\treturn x**2\n", "if (a && b) {\r\n", "<div class='a'>", "https://a.example/?q=1#x", "###", "//"],
    *[" ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t", " \n ", "\xa0", "\u3000", "\u2028", "\x85", "\u180e", "\ufeff"],
]
BLOCKS = [
    (0x0, 0x7F),
    (0x80, 0x36F),
    (0x370, 0x52F),
    (0x900, 0x97F),
    (0x1100, 0x11A6),
    (0x1E00, 0x206F),
    (0x3000, 0x30FF),
    (0x4E00, 0x9FA5),
    (0xAC00, 0xD7A3),
    (0xF900, 0xFA6D),
    (0x1F300, 0x1F64F),
    (0x10000, 0x11FFF),
    (0x2EBE0, 0x33FFF),
]


def hub_folder(name):
    """The model's config and tokenizer, from the Hugging Face cache or the hub."""
    files = ["config.json", "tokenizer*.json", "special_tokens_map.json", "vocab.json", "merges.txt"]
    try:
        return huggingface_hub.snapshot_download(name, allow_patterns=files)
    except OSError as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")


def write_internvl_tokenizer(folder, **stated):
    """Qwen2.5's vocabulary with InternVL's added tokens and default sizes. `stated` joins its config."""
    for name in ["qwen2.5/vocab.json", "qwen2.5/merges.txt", "internvl3-qwen2.5/tokenizer_config.json"]:
        shutil.copy(shared(f"tokenizers/{name}"), folder)
    config = {"model_type": "internvl", "template": "internvl2_5"} | stated
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def convert(verb, folder, values, *options, status=0):
    """Runs `tilewright tokenizer` on a file with each value as a line of JSON."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "lines.jsonl"
        file.write_text("".join(json.dumps(value) + "\n" for value in values))
        return tilewright("tokenizer", verb, "--model", folder, file, *options, status=status)


def converted(*arguments):
    return json_lines(convert(*arguments).stdout)


def unbroken_texts(size):
    generator = random.Random(4)
    texts = [unit * size for unit in ["a", " ", "=", "\n ", "7", "\u0301\u0323"]]
    return texts + ["".join(generator.choices(letters, k=size)) for letters in ["etaoinshr", "的一是不了人我在有他"]]


def mixed_text(generator, extra=()):
    def part():
        draw = generator.random()
        if draw < 0.25:
            low, high = generator.choice(BLOCKS)
            return "".join(chr(generator.randint(low, high)) for _ in range(generator.randint(1, 6)))
        if draw < 0.28:
            return generator.choice(FRAGMENTS) * generator.randint(2, 150)
        return generator.choice(extra if extra and draw < 0.45 else FRAGMENTS)

    return "".join(part() for _ in range(generator.randint(0, 25)))


def mixed_texts(seed, count, extra=()):
    generator = random.Random(seed)
    return [mixed_text(generator, extra) for _ in range(count)]

"""Fixtures of a model folder that has Qwen2.5's real vocabulary and no weights. A file loads them as a plugin."""

import pytest
from texts import SYSTEM, write_internvl_tokenizer
from transformers import AutoTokenizer


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_internvl_tokenizer(tmp_path_factory.mktemp("model"), system_message=SYSTEM)


@pytest.fixture(scope="module")
def tokenizer(model):
    return AutoTokenizer.from_pretrained(model)

"""The models that are timed: InternVL2.5's shapes with random weights, and a small real one."""

import shutil

import safetensors.torch
import torch
import transformers
from harness import tilewright
from real_model import assemble
from reference import DEVICE

ENCODER = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096}
FIELDS = ["hidden_size", "num_hidden_layers", "num_attention_heads", "num_key_value_heads", "intermediate_size"]
# InternLM2.5 is a Llama in transformers' layout.
DECODERS = {
    "1b": {"model_type": "qwen2", "vocab_size": 151674, **dict(zip(FIELDS, [896, 24, 14, 2, 4864], strict=True))},
    "2b": {"model_type": "llama", "vocab_size": 92553, **dict(zip(FIELDS, [2048, 24, 16, 8, 8192], strict=True))},
    "8b": {"model_type": "llama", "vocab_size": 92553, **dict(zip(FIELDS, [4096, 32, 32, 8, 14336], strict=True))},
}


def write_random_model(shape, folder, layers):
    """With the demo's tokenizer, so that nothing is downloaded."""
    demo = folder.with_name(folder.name + "-demo")
    tilewright("demo", demo)
    borrowed = transformers.AutoConfig.from_pretrained(demo / "model")
    fewer = {"num_hidden_layers": layers} if layers else {}
    tokens = {"bos_token_id": None, "eos_token_id": borrowed.text_config.eos_token_id}
    config = transformers.InternVLConfig(
        vision_config=ENCODER | {"attention_bias": True} | fewer,
        text_config=DECODERS[shape] | {"max_position_embeddings": 32768, "rope_theta": 1e6} | tokens | fewer,
        image_token_id=borrowed.image_token_id,
        tie_word_embeddings=False,
        template="internvl2_5",
    )
    torch.manual_seed(0)
    with torch.device(DEVICE):
        model = transformers.AutoModelForImageTextToText.from_config(config, dtype=torch.bfloat16)
    model.save_pretrained(folder)
    for name in ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]:
        shutil.copy(demo / "model" / name, folder)
    shutil.rmtree(demo)


def write_real_model(folder):
    """In bfloat16, like a released one. Else our masters would begin with digits that the peers' lack."""
    for file in assemble(folder).glob("*.safetensors"):
        weights = {name: values.bfloat16() for name, values in safetensors.torch.load(file.read_bytes()).items()}
        safetensors.torch.save_file(weights, file, {"format": "pt"})


def write_model(shape, folder, layers):
    if shape == "small":
        write_real_model(folder)
    else:
        write_random_model(shape, folder, layers)

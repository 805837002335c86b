"""All three stages on downloaded weights."""

import pytest
import torch
import transformers
from harness import shared
from PIL import Image
from real_model import assemble, train_and_export
from reference import load, pixel_values


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return assemble(tmp_path_factory.mktemp("model"))


@torch.no_grad()
def test_assembling_changes_neither_part(model):
    joined = load(model)
    picture = Image.open(shared("images/photos/image1.jpg")).convert("RGB").resize((448, 448))
    pixels = pixel_values([picture])
    expected = transformers.AutoModel.from_pretrained("facebook/dinov2-small")(pixels).last_hidden_state
    torch.testing.assert_close(joined.model.vision_tower(pixels).last_hidden_state, expected, atol=1e-3, rtol=0)

    decoder = transformers.AutoModelForCausalLM.from_pretrained(
        "HuggingFaceTB/SmolLM2-135M-Instruct", dtype=torch.float32
    )
    ids = torch.tensor([[1, 4093, 198, 1780, 314, 260, 3575, 282, 4649, 47]])
    expected = decoder(ids).logits
    torch.testing.assert_close(joined(ids).logits[..., : expected.shape[-1]], expected, atol=1e-3, rtol=0)


def test_three_stages_lower_the_held_out_loss_and_the_export_agrees(model, tmp_path):
    figures = train_and_export(shared("math-v/meta.json"), model, tmp_path, 3, 0.02, "--pack-tokens", 2048)
    assert figures["loss after"] < figures["loss before"] - 0.1
    assert figures["largest logit difference"] < 2e-3

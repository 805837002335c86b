"""transformers at its fastest: packs without padding, compiled blocks, logits only where supervised, no recomputation,
and torchvision's 8-bit tiles, normalised on the device. On a GPU the loss is Liger's, and a pack that does not fit
goes through in smaller pieces. A pair's pictures are encoded once."""

import itertools

import torch
import transformers
from packed_attention import packed_attention
from peer import ON_GPU, TILE_SIDE, keep_freed_memory, loader_of, model_for, target_count, timed_steps
from reference import DEVICE
from torch.nn.functional import cross_entropy, logsigmoid
from torchvision_tiles import tiles_of

BETA = 0.1


def sides_of(row):
    return [row, row["rejected"]] if "rejected" in row else [row]


def pieces_of(rows, most_tokens):
    pieces, tokens = [[]], 0
    for row in rows:
        length = sum(len(side["input_ids"]) for side in sides_of(row))
        if pieces[-1] and tokens + length > most_tokens:
            pieces.append([])
            tokens = 0
        pieces[-1].append(row)
        tokens += length
    return pieces


def prepare(rows, image_token):
    sides = [side for row in rows for side in sides_of(row)]
    lengths = [len(side["input_ids"]) for side in sides]
    ids = torch.tensor([token for side in sides for token in side["input_ids"]])
    labels = torch.tensor([label for side in sides for label in [*side["labels"][1:], -100]])
    supervised = (labels != -100).nonzero()[:, 0]
    piece = {
        "ids": ids,
        "positions": torch.cat([torch.arange(length) for length in lengths]),
        "bounds": torch.tensor([0, *itertools.accumulate(lengths)], dtype=torch.int32),
        "supervised": supervised,
        "targets": labels[supervised],
    }
    if tiles := [tiles_of(row["file"], grid, TILE_SIDE) for row in rows for grid in row["images"]]:
        piece |= {"tiles": torch.cat(tiles), "image_rows": (ids == image_token).nonzero()[:, 0]}
    if "rejected" in rows[0]:
        ends = itertools.pairwise([0, *itertools.accumulate(map(len, tiles))])
        piece["tile_of_side"] = torch.cat([torch.arange(first, end).repeat(2) for first, end in ends])
        piece["side_of_target"] = torch.arange(len(sides)).repeat_interleave(torch.tensor(lengths))[supervised]
    return piece


@torch.compile(dynamic=True)
def token_losses(states, head, targets):
    return cross_entropy((states @ head.T).float(), targets, reduction="none")


class Network:
    def __init__(self, task, liger_blocks):
        self.model = model_for(task)
        self.longest = max(len(side["input_ids"]) for step in task.steps for row in step for side in sides_of(row))
        self.decoder = self.model.model.language_model
        transformers.AttentionInterface.register("packed", packed_attention)
        self.decoder.set_attn_implementation("packed")
        self.mean, self.deviation = (
            255 * torch.tensor(values, device=DEVICE).view(3, 1, 1)
            for values in ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
        )
        if liger_blocks:
            from liger_kernel.transformers.monkey_patch import _apply_liger_kernel_to_instance

            _apply_liger_kernel_to_instance(self.decoder, fused_linear_cross_entropy=False)
        for block in [*self.model.model.vision_tower.encoder.layer, *([] if liger_blocks else self.decoder.layers)]:
            block.compile(dynamic=True)

    def supervised_states(self, piece):
        rows = self.decoder.embed_tokens(piece["ids"])
        if "tiles" in piece:
            pixels = (piece["tiles"] - self.mean) / self.deviation
            features = self.model.model.get_image_features(pixels).pooler_output
            features = features[piece["tile_of_side"]] if "tile_of_side" in piece else features
            rows = rows.index_copy(0, piece["image_rows"], features.flatten(0, 1))
        rows = rows[None]
        rotation = self.decoder.rotary_emb(rows, piece["positions"][None])
        for block in self.decoder.layers:
            rows = block(rows, position_embeddings=rotation, bounds=piece["bounds"], longest=self.longest)
        return self.decoder.norm(rows[0, piece["supervised"]])

    def log_probabilities(self, piece):
        """[pairs, sides]"""
        losses = token_losses(self.supervised_states(piece), self.model.lm_head.weight, piece["targets"])
        return -losses.new_zeros(len(piece["bounds"]) - 1).index_add(0, piece["side_of_target"], losses).view(-1, 2)

    def summed_loss(self, piece, reference):
        if reference is not None:
            rewards = BETA * (self.log_probabilities(piece) - reference)
            return -logsigmoid(rewards[:, 0] - rewards[:, 1]).sum()
        states, head = self.supervised_states(piece), self.model.lm_head.weight
        if not ON_GPU:
            return token_losses(states, head, piece["targets"]).sum()
        from liger_kernel.transformers import LigerCrossEntropyLoss

        # Its fused form would cut these few rows into up to 170 chunks, and read the whole head for each.
        return LigerCrossEntropyLoss(reduction="sum")(states @ head.T, piece["targets"])


def train(task, most_tokens, liger_blocks):
    keep_freed_memory()
    network = Network(task, liger_blocks)
    steps = [pieces_of(rows, most_tokens) for rows in task.steps]
    pieces = [piece for step in steps for piece in step]
    image_token = network.model.config.image_token_id

    def on_device(piece):
        return {key: value.to(DEVICE, non_blocking=True) for key, value in piece.items()}

    def loaded():
        return map(on_device, loader_of(pieces, lambda rows: prepare(rows, image_token), workers=8 if ON_GPU else 0))

    # Untimed, like ours. They must be its own: in bfloat16 two programs' sums differ by more than a step's rewards.
    references = [network.log_probabilities(piece).detach() for piece in loaded()] if "rejected" in pieces[0][0] else []
    loader, unused_references = loaded(), iter(references)

    def gradient_of_step(index):
        rows, total = task.steps[index], 0
        divisor = len(rows) if "rejected" in rows[0] else target_count(rows)
        for _ in steps[index]:
            loss = network.summed_loss(next(loader), next(unused_references, None)) / divisor
            if loss.requires_grad:
                loss.backward()
            total += loss.detach()
        return total

    result = timed_steps(network.model, task, counting_compilations(gradient_of_step, compiled := []))
    return result | {
        "compiled_in_steps": compiled,
        "references": [pair for each in references for pair in each.tolist()],
    }


def counting_compilations(gradient_of_step, compiled):
    """Lists the steps in which torch.compile met a new shape, which must not count against the peer."""
    counts = torch._dynamo.utils.counters["stats"]

    def counted(index):
        before = counts["unique_graphs"]
        loss = gradient_of_step(index)
        if counts["unique_graphs"] != before:
            compiled.append(index)
        return loss

    return counted

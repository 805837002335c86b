"""The published fine-tune recipe: padded batches of four grouped by length, gradient checkpointing, fused attention,
and four loader workers that tile with Pillow."""

import torch
from peer import TILE_SIDE, keep_freed_memory, loader_of, model_for, target_count, timed_steps
from reference import DEVICE, pixel_values, tiles_of
from torch.nn.utils.rnn import pad_sequence

BATCH = 4


def prepare(rows):
    def padded(key, value):
        return pad_sequence([torch.tensor(row[key]) for row in rows], batch_first=True, padding_value=value)

    inputs = {"input_ids": padded("input_ids", 0), "labels": padded("labels", -100)}
    # No token sees the padding that follows it, so no mask is needed, and attention keeps its fastest kernel.
    tiles = [tile for row in rows for grid in row["images"] for tile in tiles_of(row["file"], grid, TILE_SIDE)]
    return inputs | ({"pixel_values": pixel_values(tiles)} if tiles else {})


def batches_of(rows):
    rows = sorted(rows, key=lambda row: len(row["input_ids"]))
    return [rows[first : first + BATCH] for first in range(0, len(rows), BATCH)]


def train(task):
    """The first step keeps its rows, so that its loss can be compared. The others are grouped across steps."""
    keep_freed_memory()
    model = model_for(task)
    for part in [model.model.vision_tower, model.model.language_model]:
        if part is model.model.language_model or any(value.requires_grad for value in part.parameters()):
            part.gradient_checkpointing_enable({"use_reentrant": False})
            part.disable_input_require_grads()
    later, count = batches_of([row for step in task.steps[1:] for row in step]), len(task.steps) - 1
    steps = [batches_of(task.steps[0])] + [later[index::count] for index in range(count)]
    loader = loader_of([batch for step in steps for batch in step], prepare, workers=4)

    def gradient_of_step(index):
        targets, total = sum(map(target_count, steps[index])), 0
        for _ in steps[index]:
            inputs = {key: value.to(DEVICE, non_blocking=True) for key, value in next(loader).items()}
            loss = model(**inputs, use_cache=False, num_items_in_batch=targets).loss
            if loss.requires_grad:
                loss.backward()
            total += loss.detach()
        return total

    return timed_steps(model, task, gradient_of_step)

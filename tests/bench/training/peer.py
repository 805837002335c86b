"""What both peers share: the model, the optimiser and the timed loop."""

import ctypes
import resource
import time
from dataclasses import dataclass
from pathlib import Path

import peft
import torch
from reference import DEVICE, TRAINED_PARTS, load

ON_GPU = DEVICE != "cpu"
TILE_SIDE = 448


@dataclass
class Task:
    """The steps of a run of Tilewright. A row is what `show` prints, with `file` and, for a pair, `reference`."""

    model: Path
    stage: str
    dtype: torch.dtype
    steps: list[list[dict]]
    rates: list[float]


def keep_freed_memory():
    """As the engine does. Without it, page faults cost transformers much of its time on a virtual machine."""
    trim_threshold, mmap_max = -1, -4  # mallopt's parameters
    ctypes.CDLL(None).mallopt(mmap_max, 0)
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)


def model_for(task):
    model = load(task.model, task.dtype).to(DEVICE).train()
    if task.stage == "lora":
        matrices = r".*language_model.*\.(q|k|v|o|gate|up|down)_proj"
        config = peft.LoraConfig(r=16, lora_alpha=32, lora_dropout=0.05, target_modules=matrices)
        peft.get_peft_model(model, config, autocast_adapter_dtype=False)
    for name, parameter in model.named_parameters():
        parameter.requires_grad = any(part in name for part in TRAINED_PARTS[task.stage])
    return model


class Optimiser:
    """Fused AdamW on float32 masters, which is how DeepSpeed trains in bfloat16."""

    def __init__(self, model, task):
        self.values = [parameter for parameter in model.parameters() if parameter.requires_grad]
        self.masters = [value.detach().to(torch.float32, copy=True) for value in self.values]
        for master in self.masters:
            master.grad = torch.zeros_like(master)
        self.adamw = torch.optim.AdamW(self.masters, weight_decay=0.05 if task.stage == "1.5" else 0.01, fused=True)

    @torch.no_grad()
    def step(self, rate):
        sums = [master.grad for master in self.masters]
        torch._foreach_copy_(sums, [torch.zeros_like(v) if v.grad is None else v.grad for v in self.values])
        for value in self.values:
            value.grad = None
        # The fused pass divides by this, which saves clipping a pass of its own.
        self.adamw.grad_scale = (torch.nn.utils.get_total_norm(sums, foreach=True) + 1e-6).clamp(min=1)
        self.adamw.param_groups[0]["lr"] = rate
        self.adamw.step()
        torch._foreach_copy_(self.values, self.masters)


def loader_of(batches, prepare, workers):
    loader = torch.utils.data.DataLoader(
        batches,
        batch_size=None,
        collate_fn=prepare,
        num_workers=workers,
        pin_memory=ON_GPU,
        multiprocessing_context="fork" if workers else None,
    )
    return iter(loader)


def target_count(rows):
    return sum(label != -100 for row in rows for label in row["labels"][1:])


def timed_steps(model, task, gradient_of_step):
    """`gradient_of_step(index)` returns the step's loss."""
    optimiser, losses, seconds = Optimiser(model, task), [], []
    for index, rate in enumerate(task.rates):
        began = time.perf_counter()
        loss = gradient_of_step(index)
        optimiser.step(rate)
        losses.append(float(loss))  # waits for the device
        seconds.append(time.perf_counter() - began)
    resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return {"losses": losses, "seconds": seconds, "memory": torch.cuda.max_memory_allocated() if ON_GPU else resident}

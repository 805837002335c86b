"""Causal attention within each sequence of a pack, which torch.compile can take into its graph."""

import itertools

import torch
from torch.nn.attention.varlen import varlen_attn


def sequences(bounds, *tensors):
    for first, end in itertools.pairwise(bounds.tolist()):
        yield [tensor[:, :, first:end] for tensor in tensors]


@torch.library.custom_op("bench::attend", mutates_args=())
def attend_on_cpu(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, bounds: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    attend = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
    outputs, sums = zip(*(attend(*each, 0.0, True) for each in sequences(bounds, query, key, value)), strict=True)
    return torch.cat(outputs, 2).contiguous(), torch.cat(sums, 2).contiguous()


@torch.library.custom_op("bench::attend_backward", mutates_args=())
def attend_backward(saved: list[torch.Tensor], bounds: torch.Tensor) -> list[torch.Tensor]:
    backward = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward
    gradients = zip(*(backward(*each, 0.0, True) for each in sequences(bounds, *saved)), strict=True)
    return [torch.cat(parts, 2).contiguous() for parts in gradients]


attend_on_cpu.register_fake(lambda q, *_: (q.new_empty(q.shape), q.new_empty(q.shape[:3], dtype=torch.float32)))
attend_backward.register_fake(lambda saved, _: [tensor.new_empty(tensor.shape) for tensor in saved[1:4]])
attend_on_cpu.register_autograd(
    lambda ctx, gradient, _: (*attend_backward([gradient, *ctx.saved_tensors[1:]], ctx.saved_tensors[0]), None),
    setup_context=lambda ctx, inputs, output: ctx.save_for_backward(inputs[3], *inputs[:3], *output),
)


def packed_attention(_module, query, key, value, _mask, *, bounds, longest, **_):
    """For transformers' AttentionInterface."""
    if query.is_cpu:
        return attend_on_cpu(query, key, value, bounds)[0].transpose(1, 2), None
    rows = [tensor[0].transpose(0, 1) for tensor in (query, key, value)]
    return varlen_attn(*rows, bounds, bounds, longest, longest, window_size=(-1, 0))[None], None

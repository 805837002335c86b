"""From an image file to tiles on torchvision's 8-bit path, the fastest that Python has."""

import torch
from torchvision.io import decode_image
from torchvision.transforms.v2.functional import InterpolationMode, resize


def tiles_of(path, grid, side):
    """[tiles, RGB, side, side], with the channels last in memory as the decoder leaves them."""
    picture = decode_image(str(path), mode="RGB")

    def resized(rows, columns):
        return resize(picture, [rows * side, columns * side], InterpolationMode.BICUBIC, antialias=True)

    rows, columns = grid["rows"], grid["columns"]
    tiles = torch.empty(grid["tiles"], side, side, 3, dtype=torch.uint8)
    cells = resized(rows, columns).permute(1, 2, 0).view(rows, side, columns, side, 3).transpose(1, 2)
    tiles[: rows * columns].view(rows, columns, side, side, 3).copy_(cells)
    if grid["tiles"] > rows * columns:
        tiles[-1] = resized(1, 1).permute(1, 2, 0)
    return tiles.permute(0, 3, 1, 2)

"""The benchmark's table: what each cell runs, and its target."""

from dataclasses import dataclass

# Our own settings for the cells that are reported apart.
VARIANTS = {
    "": [],
    "fp8": ["fp8=true"],
    "features": [],  # the second of two runs
    "augmented": ["data_augment=true", "threads=8"],
    "10gb": ["memory_limit=10"],
    "24gb": ["memory_limit=24"],
}


@dataclass(frozen=True)
class Cell:
    """Named SHAPE/STAGE/MIX, or SHAPE/STAGE/MIX/VARIANT."""

    shape: str
    stage: str
    mix: str
    variant: str = ""

    @property
    def name(self):
        return "/".join(filter(None, [self.shape, self.stage, self.mix, self.variant]))

    def pack_tokens(self, usual):
        if self.variant in ["10gb", "24gb"]:
            return 8192
        return max(usual, 4096) if self.mix == "questions" else usual  # room for a picture's four rows

    @property
    def peers(self):
        if self.variant in ["augmented", "10gb", "24gb"]:
            return []
        return ["tuned"] if self.variant or self.mix in ["questions", "pairs"] else ["stock", "tuned"]


def cells_of(shapes):
    """The most telling first."""
    stages = ["2", "lora", "1", "1.5"]
    plain = [Cell(shape, stage, mix) for shape in shapes for stage in stages for mix in ["documents", "mixed"]]
    main = shapes[0]
    apart = [Cell(main, "2", "questions"), Cell(main, "2", "pairs")]
    apart += [Cell(shape, "lora", "documents", "features") for shape in shapes if shape != "8b"]
    if main != "small":
        apart += [Cell(main, "2", "documents", "fp8"), Cell("8b", "lora", "documents", "fp8")]
        apart += [Cell("1b", "1", "documents", "augmented")]
        apart += [Cell("2b", "lora", "documents", "10gb"), Cell("1b", "2", "documents", "24gb")]
    return [cell for cell in plain + apart if (cell.shape, cell.stage) != ("8b", "2")]


GPU_CELLS = cells_of(["2b", "1b", "8b"])
CPU_CELLS = cells_of(["small"])

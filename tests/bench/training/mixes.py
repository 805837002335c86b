"""The rows that are timed: drawn pages and charts as JPEG files, with seeded text of usual lengths."""

import json
import random
from pydoc_data.topics import topics

from PIL import Image, ImageDraw, ImageFont
from tokenizers import Tokenizer

# A4 and letter pages at 150 dpi, a slide, and two charts.
SIZES = [(1240, 1754), (1275, 1650), (1600, 900), (800, 557), (850, 600)]
PROSE = " ".join(" ".join(topics.values()).encode("ascii", "ignore").decode().replace("<", " ").split())


def draw_page(path, size, draw):
    page = Image.new("RGB", size, (250, 248, 240))
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(20)
    for top in range(30, size[1] * 2 // 3, 30):
        start = draw.randrange(len(PROSE) - 200)
        pen.text((40, top), PROSE[start : start + size[0] // 10], fill=(20, 20, 30), font=font)
    for left in range(40, size[0] - 80, 70):
        colour = tuple(draw.randrange(256) for _ in range(3))
        pen.rectangle((left, size[1] - draw.randrange(40, size[1] // 3), left + 50, size[1] - 30), fill=colour)
    page.save(path, quality=90)


class Writer:
    """Lengths are in the model's tokens."""

    def __init__(self, folder, model):
        self.folder, self.draw, self.pictures = folder, random.Random(0), 0
        self.tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))

    def text(self, least, most):
        start, count = self.draw.randrange(len(PROSE) - 8 * most), self.draw.randint(least, most)
        piece = PROSE[start : start + 8 * count]
        return piece[: self.tokenizer.encode(piece).offsets[:count][-1][1]].strip()

    def picture(self):
        name = f"{self.pictures}.jpg"
        draw_page(self.folder / name, SIZES[self.pictures % len(SIZES)], self.draw)
        self.pictures += 1
        return name

    def document(self, picture=None):
        turns = [("human", "<image>\n" + self.text(10, 40)), ("gpt", self.text(5, 120))]
        return {"image": picture or self.picture(), "conversations": [{"from": a, "value": b} for a, b in turns]}

    def chat(self):
        turns = [("human", self.text(10, 100)), ("gpt", self.text(50, 400))]
        return {"conversations": [{"from": a, "value": b} for a, b in turns]}

    def questions(self):
        picture = self.picture()
        return [self.document(picture) for _ in range(4)]

    def pair(self):
        answers = {"chosen": self.text(5, 120), "rejected": self.text(5, 120)}
        return {"image": self.picture(), "question": self.text(10, 40)} | answers


# The rows that come with each picture.
MIXES = {
    "documents": lambda writer: [writer.document()],
    "mixed": lambda writer: [writer.document(), writer.chat()],
    "questions": Writer.questions,
    "pairs": lambda writer: [writer.pair()],
}


def write_mix(mix, folder, model, pictures):
    folder.mkdir()
    writer = Writer(folder, model)
    rows = [row for _ in range(pictures) for row in MIXES[mix](writer)]
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

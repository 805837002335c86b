"""Documents, videos and addresses in rows, through `check`, `show` and `fetch`."""

import http.server
import json
import os
import shutil
import threading
import time

import numpy as np
import pytest
from harness import results, tilewright
from media_files import fax, make_video, noise, pdf_of, run_ffmpeg
from PIL import Image
from texts import write_internvl_tokenizer


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_internvl_tokenizer(tmp_path_factory.mktemp("model"))


def row(question=None, **fields):
    question = question or ("<video>\nWhat happens?" if "video" in fields else "<image>\nWhat is it?")
    return {**fields, "conversations": [{"from": "human", "value": question}, {"from": "gpt", "value": "This."}]}


class Data:
    def __init__(self, folder, model):
        self.folder = folder
        self.options = [folder / "rows.jsonl", "--model", model, "--cache", folder / "cache"]
        self.environment = {"XDG_DATA_HOME": str(folder / "kept"), "HF_TOKEN": "secret", "HOME": str(folder)}

    def write(self, *rows):
        (self.folder / "rows.jsonl").write_text("".join(json.dumps(one) + "\n" for one in rows))

    def run(self, command, *options, status=0):
        return results(command, *self.options, *options, status=status, env=self.environment)

    def show(self, *options):
        return self.run("show", "--row", "all", *options)

    def findings(self, *options, status=0):
        (report,) = self.run("check", *options, status=status)
        return [(finding["row"], finding["code"]) for finding in report["findings"]]


@pytest.fixture
def data(tmp_path, model):
    return Data(tmp_path, model)


def frames_of(sample):
    return [image["frame"] for image in sample["images"]]


def test_pages_and_frames_are_the_images_that_a_row_could_list(data):
    (data.folder / "a.pdf").write_bytes(pdf_of(["", "", ""]))
    make_video(data.folder / "a.mp4", 2)
    noise(400, 200).save(data.folder / "page.png")
    noise(448, 448).save(data.folder / "frame.png")
    labels = "".join(f"Frame-{number}: <image>\n" for number in range(1, 13))
    data.write(
        row(image="a.pdf"),
        row("<image>\n" * 3 + "What is it?", image=["page.png"] * 3),
        row(video="a.mp4"),
        row(labels + "What happens?", image=["frame.png"] * 12),
    )
    pdf, pictures, video, frames = data.show("--set", "min_frames=12", "--set", "max_frames=12")
    assert [(image.pop("page"), image.pop("dpi")) for image in pdf["images"]] == [(1, 144), (2, 144), (3, 144)]
    assert {**pdf, "row": 1} == pictures
    assert (video["input_ids"], video["labels"]) == (frames["input_ids"], frames["labels"])
    assert data.show("--set", "pdf_dpi=72")[0]["images"][0]["width"] == 200


@pytest.mark.parametrize("limit", [["--max-length", "100000"], ["--max-length", "2000"], ["--pack-tiles", "7"]])
def test_the_plan_counts_what_a_sample_has(data, limit):
    make_video(data.folder / "a.mp4", 2)
    fax(data.folder / "fax.tif")
    data.write(
        *(row(f"{'a' * number}<video>b<image> <video>", video=["a.mp4"] * 2, image="fax.tif") for number in range(6)),
        row("No placeholder", video="a.mp4"),
        {"text": "See <video> and then <image>.", "video": "a.mp4", "image": "fax.tif"},
    )
    limit = [*limit, "--set", "min_frames=24"]  # two such videos and a fax are over the 48 tiles of a pack
    (report,) = data.run("check", *limit)
    samples = data.show(*limit)
    assert len(samples) == 8
    assert report["tokens"] == sum(len(sample["input_ids"]) for sample in samples)
    assert report["supervised_tokens"] == sum(label != -100 for sample in samples for label in sample["labels"])
    assert report["tiles"] == sum(image["tiles"] for sample in samples for image in sample["images"])
    assert all([image.get("page") for image in sample["images"]].count(2) == 1 for sample in samples[:6])
    assert "frames-reduced" in {finding["code"] for finding in report["findings"]}


def test_frames_are_drawn_by_seed(data):
    make_video(data.folder / "a.mp4", 8)
    for number in range(40):
        (data.folder / f"{number}.mp4").symlink_to("a.mp4")
    data.write(*(row(video=f"{number}.mp4") for number in range(40)))
    drawn = [frames_of(sample) for sample in data.show()]
    assert drawn == [frames_of(sample) for sample in data.show("--threads", "1")]
    assert drawn != [frames_of(sample) for sample in data.show("--seed", "1")]
    assert len({len(frames) for frames in drawn}) > 12
    for frames in drawn:
        assert 8 <= len(frames) <= 32
        bounds = [200 * interval // len(frames) for interval in range(len(frames) + 1)]
        assert all(bounds[at] <= frame - 1 <= bounds[at + 1] - 2 for at, frame in enumerate(frames))


def test_clips_and_short_videos(data):
    video = make_video(data.folder / "a.mp4", 4, rate=10)
    (data.folder / "frames").mkdir()
    run_ffmpeg("-i", video, "-frames:v", "3", data.folder / "frames" / "%d.png")
    run_ffmpeg("-i", video, data.folder / "a.gif")
    data.write(
        row(video="a.mp4", clip=[0.7, 1.2]),
        row(video="a.gif", clip=[0.7, 1.2]),
        row(video="frames/", clip=[1, 2]),
        row(video=["frames/3.png", "frames/1.png"]),
        row(video="a.mp4", clip=[3.5, 9]),
        row(image="a.gif"),
        row(video="a.mp4", clip=[4, 5]),
        row(image="a.mp4"),
        row(video="absent.mp4"),
    )
    assert data.findings("--set", "max_frames=8", "--max-tiles", "1", status=1) == [
        (2, "clip-ignored"),
        (4, "clip-ignored"),
        (5, "first-frame-only"),
        (6, "clip-out-of-range"),
        (7, "unsupported-image"),
        (8, "missing-image"),
    ]
    assert [frames_of(sample) for sample in data.show("--set", "max_frames=8")[:5]] == [
        [8, 9, 10, 11, 12, 12, 12, 12],
        [8, 9, 10, 11, 12],
        [1, 2, 3],
        [1, 2],
        [36, 37, 38, 39, 40, 40, 40, 40],
    ]
    data.run("show", "--row", "0", "--set", "max_frames=8", "--save-tiles", data.folder / "tiles")
    run_ffmpeg("-i", video, "-frames:v", "9", data.folder / "%d.png")
    expected = Image.open(data.folder / "9.png").resize((448, 448))
    assert np.array_equal(Image.open(data.folder / "tiles" / "0-1.png"), expected)

    (data.folder / "frames" / "2.png").write_bytes((data.folder / "9.png").read_bytes()[:200])
    assert (2, "damaged-video") in data.findings(status=1)


def test_a_long_document_is_excluded_whole(data):
    (data.folder / "a.pdf").write_bytes(pdf_of([""] * 49))
    data.write(row(image="a.pdf"))
    assert data.findings("--quick", status=1) == [(0, "over-tile-limit")]
    assert len(data.show("--pack-tiles", "49")[0]["images"]) == 49


def test_sizes_that_deserve_a_look(data):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (800, 600)).save(data.folder / "turned.jpg", exif=exif)
    for size in [(100, 75), (9000, 100), (60, 60)]:
        Image.new("L", size).save(data.folder / f"{size[0]}.png")
    data.write(
        row(image="turned.jpg", width=600, height=800),
        row(image="turned.jpg", width=800, height=600),
        row(image="turned.jpg", width=60, height=80),
        *(row(image=f"{width}.png") for width in (100, 9000, 60)),
    )
    assert data.findings() == [(1, "stated-size"), (2, "stated-size"), (3, "heavy-upscaling"), (4, "distortion")]
    messages = [finding["message"] for finding in data.run("check")[0]["findings"]]
    assert ["as the file is stored" in message for message in messages[:2]] == [True, False]


@pytest.mark.parametrize("old", ["/mnt/elsewhere/set/", "D:\\data\\set\\", "\\\\server\\set\\", "old-name/", ""])
def test_a_moved_folder_is_set_once(data, old):
    for width, part in enumerate(["train", "test"], 500):
        (data.folder / "moved" / part).mkdir(parents=True)
        Image.new("L", (width, 500)).save(data.folder / "moved" / part / "1.png")
    data.write(row(image=f"{old}train/1.png"), row(image=f"{old}test/1.png"))
    assert data.findings(status=1) == [(0, "missing-image"), (1, "missing-image")]
    assert "--root" in tilewright("check", *data.options, status=1).stdout
    assert [sample["images"][0]["width"] for sample in data.show("--root", data.folder / "moved")] == [500, 501]
    assert len(data.findings("--root", data.folder / "moved" / "train", status=1)) == 2


@pytest.fixture
def server(data):
    """Serves the data's folder on this machine, and keeps the requests."""
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=data.folder)

        def do_GET(self):
            requests.append(self.headers)
            target = {"/moved": "/a%20b.png", "/to-file": f"file://{data.folder}/a%20b.png"}.get(self.path)
            if target:
                self.send_response(302)
                self.send_header("Location", target)
                self.end_headers()
            elif self.path == "/slow":
                time.sleep(2)
            elif self.path == "/unsized":
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + bytes(1 << 21))
            else:
                super().do_GET()

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as serving:
        threading.Thread(target=serving.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{serving.server_port}", requests
        serving.shutdown()


def test_addresses_are_fetched_only_when_asked(data, server):
    site, requests = server
    noise(500, 500).save(data.folder / "a b.png")
    make_video(data.folder / "a.mp4", 1)
    (data.folder / ".netrc").write_text("machine 127.0.0.1 login me password secret\n")
    picture = f"{site}/a b.png"
    data.write(row(image=picture), row(image=picture), row(image=f"{site}/moved"), row(video=f"{site}/a.mp4"))
    assert {code for _, code in data.findings(status=1)} == {"remote-image"}
    assert data.run("fetch", "--dry-run") == [{"hosts": {"127.0.0.1": 3}}]
    assert all("--local-network" in failure for failure in data.run("fetch", status=1)[0]["failures"])
    assert requests == []

    assert data.run("fetch", "--local-network") == [{"fetched": 3, "failures": []}]
    shutil.rmtree(data.folder / "cache")
    assert data.run("fetch", "--local-network") == [{"fetched": 0, "failures": []}]
    assert len(data.show()) == 4
    assert [set(headers) for headers in requests] == [{"Host", "User-Agent", "Accept"}] * 4


def test_failed_downloads_leave_nothing(data, server):
    site, _ = server
    noise(500, 500).save(data.folder / "a b.png")
    noise(700, 700).save(data.folder / "big.png")
    (data.folder / "login.png").write_text("<html>Please sign in</html>")
    causes = {
        "absent": "404",
        "big.png": "1 MiB",
        "login.png": "not a JPEG",
        "slow": "Timeout",
        "to-file": "protocol",
        "unsized": "1 MiB",
    }
    data.write(*(row(image=f"{site}/{name}") for name in causes))
    (report,) = data.run("fetch", "--local-network", "--max-size", "1", "--timeout", "1", status=1)
    for (name, cause), failure in zip(causes.items(), report["failures"], strict=True):
        assert failure.startswith(f"{site}/{name}: ")
        assert cause in failure
    assert not any(files for _, _, files in os.walk(data.folder / "kept"))

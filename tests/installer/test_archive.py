"""The portable archives, as a user without root meets them on another machine."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import BUILD, CHECKOUT, json_lines
from PIL import Image

NOBODY = 65534
UNPRIVILEGED = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
SYSTEM_RUNTIME = re.compile(r"lib(c|m|dl|rt|pthread|resolv|util|stdc\+\+|gcc_s)\.so")
VERSION_HEADER = Path("include/torch/headeronly/version.h")


def link_or_copy(source, target):
    try:
        os.link(os.path.realpath(source), target)
    except OSError:  # another file system, or another user's file
        shutil.copy(source, target)


class Server:
    """A folder with the archives, a user's home and a virtual environment that has PyTorch."""

    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "a home"
        self.home.mkdir()
        self.home.chmod(0o777)
        quickly = os.environ | {"TILEWRIGHT_COMPRESSION": "1"}
        subprocess.run([CHECKOUT / "installer/make-archive", "--from", BUILD, folder], env=quickly, check=True)
        self.installation = self.unpack("core", self.home)

        # The build's LibTorch may lie where only its owner can read it.
        cache = (BUILD / "CMakeCache.txt").read_text()
        libtorch = Path(re.search(r"^TILEWRIGHT_LIBTORCH:\w+=(.*)", cache, re.MULTILINE)[1])
        self.environment = folder / "environment"
        self.torch = self.environment / "lib/python3.12/site-packages/torch"
        shutil.copytree(libtorch / "lib", self.torch / "lib", copy_function=link_or_copy)
        shutil.copytree(libtorch / VERSION_HEADER.parent, self.torch / VERSION_HEADER.parent)
        for libraries in libtorch.parent.glob("nvidia/*/lib"):
            target = self.torch.parent / libraries.relative_to(libtorch.parent)
            shutil.copytree(libraries, target, copy_function=link_or_copy)

    def run(self, *command, status=0, **variables):
        # Without an index, a launcher that misses the environment fails at once and fetches nothing.
        environment = {"HOME": self.home, "PATH": "/usr/bin:/bin", "PIP_NO_INDEX": "1"} | variables
        result = subprocess.run(
            command, cwd=self.home, env=environment, capture_output=True, text=True, check=False, **UNPRIVILEGED
        )
        assert result.returncode == status, result.stderr
        return result

    def unpack(self, part, folder):
        (archive,) = self.folder.glob(f"*-{part}-*.tar.gz")
        self.run("mkdir", "-p", folder)
        self.run("tar", "-xf", archive, "-C", folder)
        (installation,) = folder.glob("tilewright-*")
        return installation

    def tilewright(self, *arguments, **options):
        return self.run(self.installation / "bin/tilewright", *arguments, **options)

    def loaded_by(self, program, **variables):
        """Where each library that a program needs is found, but for the C and C++ runtimes."""
        lines = re.findall(r"(\S+) => (.*?)(?: \(0x\w+\))?$", self.run("ldd", program, **variables).stdout, re.M)
        return {name: Path(file).resolve() for name, file in lines if not SYSTEM_RUNTIME.match(name)}


@pytest.fixture(scope="module")
def server():
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        os.chmod(name, 0o755)
        yield Server(Path(name).resolve())
    os.umask(umask)


@pytest.fixture(scope="module")
def demo(server):
    server.tilewright("demo", "demo", VIRTUAL_ENV=server.environment)
    return server.home / "demo"


def test_libraries_come_from_the_archive_or_from_libtorch(server):
    front = server.loaded_by(server.installation / "bin/tilewright")
    assert {file.parent for file in front.values()} == {server.installation / "lib"}

    engine = server.loaded_by(server.installation / "libexec/tilewright-engine", LD_LIBRARY_PATH=server.torch / "lib")
    assert engine["libtorch_cpu.so"].parent == server.torch / "lib"
    for file in engine.values():
        assert file.is_relative_to(server.installation) or file.is_relative_to(server.environment), file


def test_checks_data_without_libtorch(server, demo):
    result = server.tilewright("check", demo / "project.json", "--json", TILEWRIGHT_LIBTORCH="/absent")
    report = json.loads(result.stdout)
    assert report["usable"] == report["rows"] > 0


def test_trains_on_the_active_environments_libtorch(server, demo):
    options = ["--out", "run", "--stage", "1", "--steps", "2", "--device", "cpu"]
    server.tilewright("train", demo / "project.json", *options, VIRTUAL_ENV=server.environment)
    steps = json_lines((server.home / "run/metrics.jsonl").read_text())
    assert [step["step"] for step in steps] == [1, 2]
    assert all(0 < step["loss"] < 20 for step in steps)


def test_names_what_is_wrong_with_a_libtorch(server):
    def refusal(libtorch):
        return server.tilewright("doctor", status=1, TILEWRIGHT_LIBTORCH=libtorch).stderr

    other = server.folder / "other"
    assert f"{other} does not hold a LibTorch" in refusal(other)

    (other / VERSION_HEADER).parent.mkdir(parents=True)
    (other / VERSION_HEADER).write_text("#define TORCH_VERSION_MAJOR 2\n#define TORCH_VERSION_MINOR 10\n")
    (other / "lib").mkdir()
    (other / "lib/libtorch_cpu.so").touch()
    assert f"{other} is LibTorch 2.10" in refusal(other)

    if any(server.folder.glob("*-core-*-cuda*")):
        shutil.copy(server.torch / VERSION_HEADER, other / VERSION_HEADER)
        assert f"{other} is built without CUDA" in refusal(other)
        (other / "lib/libc10_cuda.so").write_bytes(b"\0libcudart.so.11\0")
        assert f"{other} is built for CUDA 11" in refusal(other)


def test_the_second_archive_adds_image_formats(server, demo):
    Image.new("RGB", (40, 30), "red").save(server.folder / "picture.tiff")
    turns = [{"from": "human", "value": "<image>\nColour?"}, {"from": "gpt", "value": "red"}]
    rows = server.folder / "rows.jsonl"
    rows.write_text(json.dumps({"image": "picture.tiff", "conversations": turns}))
    check = ["check", rows, "--model", demo / "model", "--json"]
    assert "codecs" in server.tilewright(*check, status=1).stdout

    server.unpack("core", server.home / "whole")
    whole = server.unpack("codecs", server.home / "whole")
    assert json.loads(server.run(whole / "bin/tilewright", *check).stdout)["usable"] == 1
    for module in ("codecs", "parquet", "pdf", "video"):
        loaded = server.loaded_by(whole / f"lib/libtilewright_{module}.so")
        assert [file for file in loaded.values() if not file.is_relative_to(whole)] == []

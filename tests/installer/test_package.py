"""The .deb, unpacked. `clean-install` installs it on a system of its own."""

import os
import re
import subprocess

import pytest
from harness import BUILD, CHECKOUT, tilewright


def output(*command, **variables):
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    output(CHECKOUT / "installer/make-deb", "--from", BUILD, folder, TILEWRIGHT_COMPRESSION="1")
    (file,) = folder.glob("*.deb")
    return file


@pytest.fixture(scope="module")
def usr(package):
    output("dpkg-deb", "--extract", package, package.parent)
    return package.parent / "usr"


def test_depends_on_what_it_links(package, usr):
    depends = output("dpkg-deb", "--field", package, "Depends")
    for part in ("libqcustomplot", "libqt6widgets6", "libpoppler", "libavcodec", "libcurl", "python3-pip"):
        assert part in depends
    files = [*usr.glob("lib/tilewright/lib/*.so"), *usr.glob("lib/tilewright/*/tilewright*")]
    binaries = [file for file in files if file.is_file() and file.read_bytes().startswith(b"\x7fELF")]
    paths = re.findall(r"R(?:UN)?PATH +(.*)", output("objdump", "-p", *binaries))
    assert set(paths) == {"$ORIGIN:$ORIGIN/codecs"}  # Parquet's, and none into this machine's folders


def test_runs_the_demo(usr, tmp_path):
    libtorch = re.search(r"^TILEWRIGHT_LIBTORCH:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]
    output(usr / "bin/tilewright", "demo", tmp_path / "demo", TILEWRIGHT_LIBTORCH=libtorch)
    assert '"excluded":0' in output(usr / "bin/tilewright", "check", tmp_path / "demo", "--quick", "--json")


def test_desktop_entry_icon_and_notices(usr):
    assert output("desktop-file-validate", usr / "share/applications/tilewright.desktop") == ""
    assert (usr / "share/icons/hicolor/scalable/apps/tilewright.svg").is_file()
    assert "QCustomPlot" in (usr / "share/doc/tilewright/copyright").read_text()
    assert any((usr / "share/doc/tilewright/notices/apache-arrow").rglob("NOTICE*"))


def test_the_manual_has_every_command(usr):
    page = output("man", "--warnings", "--local-file", usr / "share/man/man1/tilewright.1.gz", LC_ALL="C.UTF-8")
    assert "warning" not in page.split("SEE ALSO")[1]
    for command in re.findall(r"^  (\S+(?: \S+)?)  ", tilewright("--help").stdout, re.MULTILINE):
        assert re.search(f"^   {command}", page, re.MULTILINE), command
    for option in re.findall(r"^  (--[\w-]+)", tilewright("train", "--help").stdout, re.MULTILINE):
        assert option in page


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("bun", ["bundle"]),
        ("tokenizer e", ["encode"]),
        ("train data.json --det", ["--detach"]),
        ("train --loss-weighting s", ["sample", "square"]),
        ("curate drop --reas", ["--reason"]),
        ("curate data.json --copy-m", ["--copy-media"]),
        ("check da", []),
        ("check a]$(b) --qu", ["--quick"]),
    ],
)
def test_completion(usr, line, offers):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _tilewright tilewright "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = usr / "share/bash-completion/completions/tilewright"
    assert sorted(output("bash", "-c", script, completion, "tilewright", *line.split()).split()) == offers

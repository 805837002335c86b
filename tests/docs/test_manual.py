"""Holds the manual to the programs and to the tree: its command reference, its examples, its links and its paths."""

import re
import shlex
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field

import pytest
from harness import BUILD, CHECKOUT

PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
REFERENCE = CHECKOUT / "docs/commands.md"
FENCED = re.compile(r"^```\w*\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass
class Command:
    name: str
    summary: str
    usage: list = field(default_factory=list)
    options: list = field(default_factory=list)
    settings: list = field(default_factory=list)
    accepted: set = field(default_factory=set)

    def add(self, kind, name, value):
        self.accepted.add(name)
        spelt = f"{name} {value}".strip().replace("|", r"\|")
        if kind == "setting":
            self.settings.append(name)
        elif not name.startswith("--"):
            self.usage.append(name if kind == "required" else f"[{name}]")
        elif kind == "required":
            self.usage.append(spelt)
        elif name != "--json":
            self.options.append(spelt)


@pytest.fixture(scope="module")
def commands():
    """By name. The engine's definitions replace those of the front program, which only hands over."""
    found = {}
    for program in ["tilewright", "tilewright-engine"]:
        for line in subprocess.check_output([BUILD / "bin" / program, "--definitions"], text=True).splitlines():
            kind, name, *fields = line.split("\t")
            if kind == "command":
                found[name] = Command(name, *fields)
            else:
                found[name].add(kind, *fields[:2])
    return found


def listed(words):
    return ", ".join(f"`{word}`" for word in words)


def rows_under(heading):
    """Of all tables of the reference whose first column has this heading, less the targets of their links."""
    text = re.sub(r"\[(`.*?`)\]\(.*?\)", r"\1", REFERENCE.read_text())
    return {
        row for table in re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.M) for row in table.splitlines()
    }


def assert_same_rows(written, wanted):
    assert written == wanted, "\n".join(["Remove:", *sorted(written - wanted), "Add:", *sorted(wanted - written)])


def command_row(command):
    cells = [listed([" ".join([command.name, *command.usage])]), command.summary, listed(command.options)]
    return f"| {' | '.join(cells)} |"


def setting_rows(commands):
    with_data = {name for name, command in commands.items() if "DATA" in command.usage}
    takers, options = defaultdict(set), defaultdict(list)
    for command in commands.values():
        for option in command.settings:
            takers[option].add(command.name)
    for option, names in takers.items():
        options[frozenset(names)].append(option)

    def described(names):
        if not names >= with_data:
            return listed(sorted(names))
        return ", ".join(filter(None, ["All with DATA", listed(sorted(names - with_data))]))

    return [f"| {listed(group)} | {described(names)} |" for names, group in options.items()]


def test_the_reference_has_each_command_as_it_is_defined(commands):
    assert_same_rows(rows_under("Command"), set(map(command_row, commands.values())))


def test_the_reference_says_which_commands_take_which_settings(commands):
    assert_same_rows(rows_under("Options"), set(setting_rows(commands)))


def examples():
    for page in PAGES:
        for block in FENCED.findall(page.read_text()):
            for line in re.findall(r"(?:^\./run|(?<!\S)tilewright) ([a-z].*)", block):
                yield page.name, line


def test_examples_use_commands_and_options_that_exist(commands):
    lines = list(examples())
    assert len(lines) > 50
    for page, line in lines:
        words = shlex.split(line, comments=True)
        command = commands.get(" ".join(words[:2])) or commands.get(words[0])
        assert command, f"{page}: {line}"
        assert {word for word in words if word.startswith("--")} <= command.accepted, f"{page}: {line}"


def prose_of(page):
    return FENCED.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
            file, _, anchor = target.partition("#")
            yield page, (page.parent / file).resolve() if file else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page, target, anchor in links()
        if not target.is_file() or (anchor and anchor not in anchors_of(target))
    ]
    assert not broken


def test_every_page_and_picture_is_linked_from_another():
    linked = {target for page, target, _ in links() if target != page}
    assert not [file.name for file in (CHECKOUT / "docs").rglob("*") if file.is_file() and file not in linked]


def test_every_path_into_the_tree_exists():
    path = re.compile(r"(?<![\w/.~-])(?:app|cmake|engine|installer|resources|tests|widgets|\.ci)/[\w./-]*[\w/]")
    named = {(page.name, name) for page in PAGES for name in path.findall(page.read_text())}
    assert len(named) > 50
    assert not {(page, name) for page, name in named if not (CHECKOUT / name).exists()}

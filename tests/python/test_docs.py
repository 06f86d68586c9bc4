"""Follows each guide as a reader would, and checks the links and commands of every page.

In a guide, a block whose fence has `title="FILE"` is saved as that file, or with `append`
added to it. Any other `sh` or `python` block is run. A command must succeed, unless its
comment begins with `exit code N`.
"""

import os
import re
import shlex
import subprocess
import sys
from functools import cache
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[2]
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])

BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"`([^`\n]+)`")
FILE = re.compile(r"[\w./-]+\.(csv|geojson|gpx|h5|html|json|ldtk|png|py|toml|xml)")
FLAG = re.compile(r"--[a-z][\w-]*")


def each(pages):
    ids = [page.relative_to(ROOT).as_posix() for page in pages]
    return pytest.mark.parametrize("page", pages, ids=ids)


def blocks(page):
    """The language, the rest of the fence, and the text of each block of code."""
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """Those that GitHub gives to the headings."""
    found = []
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        found.append(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-"))
    repeats = [found[:i].count(name) for i, name in enumerate(found)]
    return {f"{name}-{n}" if n else name for name, n in zip(found, repeats)}


def words(line):
    """Up to the comment, which as in a shell cannot begin within a word."""
    return shlex.split(re.sub(r"(^|\s)#.*", "", line))


def commands(page):
    """The arguments of each `seta` command that a page shows, in blocks and in its text."""
    scripts = [text for language, _, text in blocks(page) if language == "sh"]
    lines = "\n".join(scripts).replace("\\\n", " ").splitlines()
    for line in lines + SPAN.findall(prose(page)):
        if shown := re.match(r"(?:seta|cargo run (?!.*--example).*? --) (.*)", line):
            ends = ("--", "|", "&&", ";")
            yield list(takewhile(lambda word, e=ends: word not in e, words(shown[1])))


@pytest.fixture(scope="module")
def usage(seta):
    """The subcommands and the flags in the help of a command."""

    @cache
    def read(*command):
        text = seta(*command, "--help").stdout
        flags = re.findall(rf"^ +(?:-\w, )?({FLAG.pattern})", text, re.MULTILINE)
        aliases = re.findall(rf"\[alias(?:es)?:\s+({FLAG.pattern})", text)
        return re.findall(r"^  (\w[\w-]*)", text, re.MULTILINE), {*flags, *aliases}

    return read


def follow(page, program, monkeypatch):
    """Does what a guide says in the current folder, with `program` as `seta`."""
    variables = {}
    for language, fence, text in blocks(page):
        if title := re.search(r'title="(.*?)"', fence):
            mode = "a" if fence.endswith(" append") else "w"
            with open(title[1], mode, encoding="utf-8") as file:
                file.write(text)
        elif language == "python":
            monkeypatch.syspath_prepend(Path.cwd())
            exec(compile(text, page.name, "exec"), variables)  # noqa: S102
        elif language == "sh":
            for line in text.splitlines():
                name, *arguments = words(line)
                if name == "cd":
                    monkeypatch.chdir(*arguments)
                    continue
                done = subprocess.run(
                    (program if name == "seta" else [name]) + arguments,
                    capture_output=True,
                    encoding="utf-8",
                    timeout=600,
                    check=False,
                )
                stated = re.search(r"# exit code (\d+)", line)
                expected = int(stated[1]) if stated else 0
                assert done.returncode == expected, (line, done.stdout, done.stderr)


@each(GUIDES)
def test_a_guide_works_in_an_empty_folder(page, seta, tmp_path, monkeypatch):
    program = [os.path.abspath(os.environ["SETA_BIN"])]
    if any(language == "python" for language, _, _ in blocks(page)):
        # Only the package's command can sweep environments that are written in Python.
        program = [sys.executable, "-m", "seta"]
    monkeypatch.chdir(tmp_path)

    follow(page, program, monkeypatch)

    named = [span for span in SPAN.findall(prose(page)) if FILE.fullmatch(span)]
    assert named
    assert [name for name in named if not Path(name).exists()] == []


@each(PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)\)", SPAN.sub("code", prose(page))):
        if re.match(r"[a-z]+:", link):
            continue
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@each(PAGES)
def test_commands_and_their_flags_exist(page, usage):
    for arguments in commands(page):
        command = []
        subcommands, flags = usage()
        # A word in capitals stands for any command.
        for word in takewhile(str.islower, arguments):
            if not subcommands or word.startswith("-"):
                break
            assert word in subcommands, arguments
            command.append(word)
            subcommands, flags = usage(*command)
        shown = {flag[0] for flag in map(FLAG.match, arguments) if flag}
        assert shown <= flags, arguments


def test_the_page_of_commands_has_them_all(usage):
    spans = SPAN.findall(prose(ROOT / "docs/commands.md"))
    subcommands, _ = usage()
    assert set(subcommands) - set(spans) == set()

"""The examples in the README and the manual run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from lse_gui.cli import main
from lse_gui.system_libraries import DEBIAN_PACKAGES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    return FENCED.findall(page.read_text("utf-8"))


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def windowless_commands(script):
    """The rest install, build, measure or open the window, and CI and other tests see to those."""
    for line in script.replace("\\\n", " ").splitlines():
        match shlex.split(line.removeprefix("uv run "), comments=True):
            case ["lse-gui", "fit" | "export" | "sample" | "demos" as name, *arguments]:
                yield [name, *arguments]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, capsys, qapp):
    monkeypatch.chdir(tmp_path)
    for folder in ("samples", "models"):
        shutil.copytree(ROOT / "assets" / folder, Path("assets", folder))
    # The reader's own file, as the pages call it.
    Path("data.csv").write_text("x;y\n0;1,5\n1;2,5\n2;4,5\n")
    for language, text in examples(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), {})
        elif language in ("", "model") and " ~ " in text:
            Path("channel.model").write_text(text, "utf-8")
            assert main(["fit", "channel.model"]) == 0, capsys.readouterr().err
        elif language == "sh":
            for arguments in windowless_commands(text):
                assert main(arguments) == 0, capsys.readouterr().err
                assert "-o" not in arguments or Path(arguments[arguments.index("-o") + 1]).stat().st_size


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


@pytest.mark.parametrize("contents", [ROOT / "README.md", ROOT / "docs" / "README.md"], ids=["top", "manual"])
def test_the_contents_list_every_page(contents):
    listed = set(re.findall(r"(\w+\.md)\)", prose(contents)))
    assert {page.name for page in PAGES} - {"README.md"} <= listed


def test_the_readme_and_the_app_ask_for_the_same_libraries():
    (script,) = (text for _, text in examples(ROOT / "README.md") if "apt-get install" in text)
    assert set(script.partition("apt-get install")[2].split()) - {"\\"} == set(DEBIAN_PACKAGES.split())

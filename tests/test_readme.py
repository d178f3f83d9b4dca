"""The examples in the README and the manual run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("specs/*.md"))]


def blocks(language, text=README):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_the_readmes_bot_is_the_ten_line_example():
    [bot] = blocks("python")
    assert bot == (ROOT / "examples/ten_lines.py").read_text("utf-8")
    assert len(bot.splitlines()) == 10


def test_the_readmes_commands_work(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(blocks("python")[0])
    lines = [line for block in blocks("sh") for line in block.splitlines() if line[:5] == "spar "]
    assert len(lines) == 5
    for line in lines:
        ran = command(*shlex.split(line)[1:])
        assert ran.status == 0, ran


def test_the_python_example_plays_a_hand(capsys):
    [example] = blocks("python", (ROOT / "docs/python.md").read_text("utf-8"))
    exec(example, {})
    assert re.fullmatch(r"\(\d, \d, \d\)\n", capsys.readouterr().out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]

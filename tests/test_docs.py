"""The manual's examples run, and it leaves nothing out."""

import json
import re
import shlex
from datetime import date
from pathlib import Path

import pytest
from typer.main import get_command

from bot.cli import app
from bot.requests.parse import parse_command
from bot.requests.types import HelpCommand
from bot.settings import Settings
from bot.views.slack.notices import EXAMPLES
from engine.sources.files.vocabulary import read_vocabulary
from engine.text.analysis import words_of
from tests.conftest import TOKYO

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
CLI = (ROOT / "docs/cli.md").read_text()
TYPED = [
    *re.findall(r"^[@/]naze (.+)", (ROOT / "docs/slack.md").read_text(), re.MULTILINE),
    *re.findall(r"`[@/]naze ([^`…]+)`", (ROOT / "README.ja.md").read_text()),
    *(typed.partition(" ")[2] for typed, _ in EXAMPLES),
]


def test_the_terminal_examples_run(naze, tmp_path):
    (tmp_path / "bot").symlink_to(ROOT / "bot")
    commands = re.findall(r"^\$ naze (.+)", CLI, re.MULTILINE)
    assert len(commands) > 5 and all(naze(*shlex.split(command)).stdout for command in commands)
    assert all((tmp_path / name).exists() for name in ("flow.png", "flow.html", "digest.png", "copy.sqlite3"))


@pytest.mark.parametrize("typed", TYPED)
def test_the_slack_examples_are_understood(typed):
    assert parse_command(typed, date(2026, 4, 22), TOKYO) != HelpCommand()


def test_the_readme_shows_what_naze_answers(naze, demo_store):
    shown = re.search(r"```\n@naze (.+?)\n(.+?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    reasons = json.loads(naze("why", "--json", shown[1]).stdout)["reasons"]
    lines = [
        f"{rank}. {reason['label']}（{reason['count']}人）\n   「{quote['text']}」\n   "
        + quote["source"].replace("2026/", "")
        for rank, reason in enumerate(reasons, 1)
        for quote in reason["quotes"][:1]
    ]
    assert shown[2].strip() == "\n".join(lines[:2])


def test_the_readme_shows_a_part_of_a_real_digest(naze, demo_store):
    typed, shown = re.findall(r"```\n@naze (.+?)\n(.+?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert shown.strip() in naze("ask", typed, "--channel", "dev", "--now", "2026-04-27").stdout


def test_the_vocabulary_example_works(tmp_path):
    (path := tmp_path / "vocabulary.toml").write_text(re.search(r"```toml\n(.+?)```", CLI, re.DOTALL)[1])
    assert [word.key for word in read_vocabulary(path).rewrite(words_of("k8sよりきのこの山"))][0::2] == [
        "kubernetes",
        "茸の山",
    ]


def test_every_command_option_and_setting_is_documented():
    for name, command in get_command(app).commands.items():
        rows = "".join(line for line in CLI.splitlines() if line.startswith(f"| `naze {name}"))
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("-")]
        assert rows and command.help and all(flag in rows for flag in flags), name
    assert all(f"`{field.alias}`" in CLI for field in Settings.model_fields.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        assert (linked := page.parent / target if target else page).exists(), target
        assert not anchor or re.search(rf"^#+ {anchor.replace('-', '.')}$", linked.read_text(), re.I | re.M), anchor

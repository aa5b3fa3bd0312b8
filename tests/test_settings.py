from contextlib import nullcontext

import pytest

from bot.llm import llm_for
from bot.settings import LLM_JOBS, load_settings
from engine.errors import NazeError
from tests.sources.files import ENCODINGS, saved


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_dotenv_file_as_editors_save_it(encoding):
    lines = ['NAZE_EXCLUDE_CHANNELS = "#雑談、＃お知らせ, random"', "# 保存する日数", "export NAZE_RETENTION_DAYS=30 "]
    saved(".env", "\r\n".join(lines).encode(encoding))
    settings = load_settings()
    assert (settings.excluded, settings.retention_days) == ({"雑談", "お知らせ", "random"}, 30)


@pytest.mark.parametrize(("value", "days"), [("7", 7), ("", 30), (" ", 30)])
def test_the_environment_wins_unless_it_is_empty(monkeypatch, value, days):
    saved(".env", "NAZE_RETENTION_DAYS=30")
    monkeypatch.setenv("NAZE_RETENTION_DAYS", value)
    assert load_settings().retention_days == days


@pytest.mark.parametrize(
    "line",
    [
        "NAZE_TIMEZONE=Asia",
        "NAZE_TIMEZONE=東京",
        "NAZE_RETENTION_DAYS=0",
        "NAZE_WEB=google",
        "NAZE_WEB=searxng",
        "NAZE_LLM_FOR=why,digests",
        "NAZE_LLM_FOR=all,everything",
        "NAZE_LLM_FOR=,",
        "NAZE_OPENSEARCH_URL=localhost:9200",
    ],
)
def test_a_wrong_setting_is_named(line):
    saved(".env", line)
    with pytest.raises(NazeError, match=line.partition("=")[0]):
        load_settings()


@pytest.mark.parametrize(
    ("value", "jobs"), [("", {"why"}), ("Digest, flow", {"digest", "flow"}), ("all", set(LLM_JOBS))]
)
def test_only_the_named_jobs_get_the_llm(value, jobs):
    saved(".env", f"NAZE_LLM_URL=http://127.0.0.1:1/v1\nNAZE_LLM_FOR={value}")
    assert {job for job in LLM_JOBS if llm_for(load_settings(), job)} == jobs


def test_a_line_that_cannot_be_read_is_not_passed_over():
    saved(".env", 'NAZE_RETENTION_DAYS=30\nNAZE_EXCLUDE_CHANNELS="人事\n')
    with pytest.raises(NazeError, match=r"\.env, line 2"):
        load_settings()


@pytest.mark.parametrize(
    ("more", "is_asked"),
    [
        ("", True),
        ("NAZE_WEB_CONTACT=admin", True),
        ("NAZE_MEDIAWIKI_URL=https://ja.wiktionary.org/w/api.php", True),
        ("NAZE_WEB_CONTACT=it@example.com", False),
        ("NAZE_WEB_CONTACT=https://example.com/contact", False),
        ("NAZE_MEDIAWIKI_URL=https://wiki.example.com/api.php", False),
    ],
)
def test_wikimedia_needs_a_contact_and_other_wikis_do_not(more, is_asked):
    saved(".env", f"NAZE_WEB=mediawiki\n{more}")
    with pytest.raises(NazeError, match="NAZE_WEB_CONTACT") if is_asked else nullcontext():
        load_settings()

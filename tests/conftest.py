import os
from zoneinfo import ZoneInfo

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from bot.cli import app
from bot.demo import WORKSPACE
from engine.errors import NazeError
from engine.models import use_models
from engine.sources.importing import Importer
from engine.store.store import Store
from tests.fake_judge import FakeJudge

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
TOKYO = ZoneInfo("Asia/Tokyo")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    """No test sees the developer's settings, .env or store, or goes through a proxy."""
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or (name.startswith(("NAZE_", "SLACK_")) and "_TEST_" not in name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NAZE_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    use_models(None)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "data") as store:
        yield store


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with Store(folder) as store:
        Importer(store, store.documents, TOKYO).bring_in(WORKSPACE)
    return folder


@pytest.fixture
def demo_store(demo_folder, monkeypatch):
    """The fictional company, for tests that only read. Commands use it too."""
    monkeypatch.setenv("NAZE_DATA", str(demo_folder))
    with Store(demo_folder) as store:
        yield store


@pytest.fixture
def naze():
    """Run a command in this process. A NazeError becomes exit 1 and a message, as `main` makes it."""

    def run(*arguments, stdin=None, fails=False):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments], input=stdin)
        if result.exception and not isinstance(result.exception, NazeError | SystemExit):
            raise result.exception
        result.said = result.stderr + (str(result.exception) if isinstance(result.exception, NazeError) else "")
        assert bool(result.exit_code) == fails, result.said
        return result

    return run


@pytest.fixture
def judge():
    with FakeJudge() as fake:
        yield fake

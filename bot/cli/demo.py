"""naze demo"""

from pathlib import Path

from bot.demo import LAST_WEEK, LONG_THREAD, QUESTIONS, WORKSPACE
from engine.errors import NazeError


def demo() -> None:
    """Run all three jobs on a fictional company's workspace. It needs no Slack and leaves your store alone."""
    import os
    import tempfile

    from bot.cli.flow import report_flow, stored_talk
    from bot.cli.import_ import import_one
    from bot.cli.session import open_session
    from bot.search import library_of
    from bot.settings import Settings
    from bot.views.terminal import answer_lines, digest_lines, show
    from engine.digest.digest import digest_of
    from engine.period import ALWAYS, Period
    from engine.search.question import read_question
    from engine.sources.importing import Importer
    from engine.store.privacy.audience import OPERATOR
    from engine.why.answer import answer

    with (
        tempfile.TemporaryDirectory(prefix="naze-demo-") as folder,
        open_session(Settings.model_validate({"NAZE_DATA": folder})) as session,
    ):
        store, zone = session.store, session.settings.zone
        show("Importing the Slack export of こもれび文具. The company, its people and their messages are fictional.")
        if not import_one(Importer(store, store.documents, zone), WORKSPACE):
            raise NazeError("The bundled sample is damaged. Install naze again.")
        for question in QUESTIONS:
            show(
                f"\n=== naze why {question}\n",
                *answer_lines(
                    answer(library_of(store, session.settings, OPERATOR, ALWAYS), read_question(question)),
                    session.formatter,
                ),
            )
        chart = (Path.cwd() if os.access(".", os.W_OK) else Path(tempfile.mkdtemp())) / "naze-demo.png"
        show(f"\n=== naze flow --channel general --thread {LONG_THREAD} -o {chart.name}\n")
        thread, usual = stored_talk(session, "general", LONG_THREAD, ALWAYS)
        report_flow(thread, session.formatter, store.vocabulary, [], chart, as_json=False, usual=usual)
        digest = digest_of(store, OPERATOR, [session.channel("dev")], Period.of_days(*LAST_WEEK, zone), zone)
        show(
            f"\n=== naze digest --channel dev --since {LAST_WEEK[0]} --until {LAST_WEEK[1]}\n",
            *digest_lines(digest, session.formatter),
        )

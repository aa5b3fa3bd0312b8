"""Analyse the stored text again, when the analyser or the index's tokens have changed.

Each batch commits with the place that it reached, so a kill or a full disk costs only that batch.
"""

from engine.errors import NazeError
from engine.progress import Progress
from engine.store.database import Database, StoreError
from engine.store.facts import Facts
from engine.store.index.packing import Packed, UtteranceRow, pack
from engine.store.index.parallel import in_parallel
from engine.store.index.tokens import CACHE_VERSION, is_newer
from engine.store.index.utterances import Utterances, links_of
from engine.text.analysis import analyse
from engine.text.asides import analyse_message

_BATCH = 4000  # ids
_Texts = list[tuple[int, str, int | None, str]]  # id, text, `attached` or else None for a document's line, and links
_TEXTS = (
    "SELECT utterances.id, text, iif(channel IS NULL, NULL, attached), links FROM utterances"
    " CROSS JOIN sources ON sources.id = source WHERE utterances.id BETWEEN ?1 AND ?1 + ?2"
)


def rebuild_if_stale(database: Database, utterances: Utterances, progress: Progress) -> None:
    facts = Facts(database)
    if facts.get("analysis") == CACHE_VERSION and not facts.get("unanalysed_from"):
        return
    with database.transaction():
        if is_newer(held := facts.get("analysis")):
            raise NazeError(f"The store {database.path} was written by a newer naze. Upgrade naze to open it.")
        if held != CACHE_VERSION:
            utterances.clear_cache()
            facts.set("analysis", CACHE_VERSION)
            facts.set("unanalysed_from", "1")
    last = database.value("SELECT max(id) FROM utterances") or 0
    starts = range(int(facts.get("unanalysed_from") or last + 1), last + 1, _BATCH)
    batches = (database.rows(_TEXTS, (start, _BATCH - 1)) for start in starts)
    for start, (ids, packed) in zip(starts, in_parallel(_analysed, batches, len(starts)), strict=True):
        with database.transaction():
            if facts.get("unanalysed_from") == str(start):  # or another process has done this batch
                utterances.renew(ids, packed)
                facts.set("unanalysed_from", str(start + _BATCH))
        progress(min(start + _BATCH - 1, last), last)
    with database.transaction():
        if facts.get("analysis") != CACHE_VERSION:  # the place is now that version's
            raise StoreError(f"Another version of naze is rebuilding {database.path}. Restart this one.")
        facts.set("unanalysed_from", "")


def _analysed(texts: _Texts) -> tuple[list[int], Packed]:
    analysed = (
        analyse(text) if attached is None else analyse_message(text, attached, links_of(links))
        for _, text, attached, links in texts
    )
    return [number for number, *_ in texts], pack(UtteranceRow(0, "", sentences) for sentences in analysed)

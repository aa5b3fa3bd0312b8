"""An utterance's analysis as a blob of word ids, so that nothing is parsed twice.

The blob is little-endian uint32: for each sentence its start, end and word count, then the ids.
"""

import struct
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.memo import Memo
from engine.store.database import Database
from engine.store.index.packing import Packed
from engine.text.analysis import Sentence
from engine.text.words import Pos, Word

_COLUMNS, _VALUES = ", ".join(Word._fields), ", ".join("?" * len(Word._fields))
_FIND = f"SELECT id, {_COLUMNS} FROM lexicon WHERE id "
_MANY = 100  # utterances
_POS = {pos.value: pos for pos in Pos}


class Lexicon:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._ids = Memo(self._add)
        self._words = Memo(self._find)
        self._generation = None
        database.on_rollback.append(self.forget)

    def blobs(self, packed: Packed) -> list[bytes]:
        """Call inside a transaction: new words are added to the store."""
        self._refresh()
        numbers, ids = packed.numbers, np.array([*map(self._ids.__getitem__, packed.words), 0])
        whole = np.where(numbers < 0, ids[np.maximum(-1 - numbers, 0)], numbers).astype("<u4").tobytes()
        return [whole[4 * start : 4 * end] for start, end in pairwise([0, *packed.ends])]

    def unpack(self, blobs: Sequence[bytes]) -> list[tuple[Sentence, ...]]:
        if len(blobs) >= _MANY:  # one query for all their words; an offset may pass for an id, which does no harm
            numbers = np.flatnonzero(np.bincount(np.frombuffer(b"".join(blobs), "<u4"))).tolist()
            self._fetch("IN (SELECT value FROM json_each(?))", str([n for n in numbers if n not in self._words]))
        word = self._words.__getitem__
        return [
            tuple([Sentence(start, end, tuple(map(word, ids))) for start, end, ids in _sentences(blob)])
            for blob in blobs
        ]

    def _refresh(self) -> None:
        """Another process may have dropped words whose ids are cached here."""
        generation = self._database.value("SELECT value FROM facts WHERE name = 'lexicon'")
        if generation != self._generation:
            self._generation = generation
            self.forget()

    def drop_unused(self) -> None:
        """A word that only deleted text held must not outlive it."""
        with self._database.transaction() as connection:
            used: set[int] = set()
            for (blob,) in connection.execute("SELECT analysis FROM utterances"):
                used.update(*(ids for _, _, ids in _sentences(blob)))
            unused = [row for row in self._database.rows("SELECT id FROM lexicon") if row[0] not in used]
            connection.executemany("DELETE FROM lexicon WHERE id = ?", unused)
            self._note_change()

    def clear(self) -> None:
        self._database.rows("DELETE FROM lexicon")
        self._note_change()

    def _note_change(self) -> None:
        self._database.rows("INSERT INTO facts VALUES ('lexicon', 1) ON CONFLICT DO UPDATE SET value = value + 1")

    def forget(self) -> None:
        self._ids.clear()
        self._words.clear()

    def _add(self, fields: str) -> int:
        word = fields.split("\t")
        find = f"SELECT id FROM lexicon WHERE ({_COLUMNS}) = ({_VALUES})"
        add = f"INSERT INTO lexicon ({_COLUMNS}) VALUES ({_VALUES}) RETURNING id"
        return int(self._database.value(find, word) or self._database.value(add, word))

    def _find(self, number: int) -> Word:
        return self._fetch("= ?", number)[0]

    def _fetch(self, condition: str, parameter: object) -> list[Word]:
        rows = self._database.rows(_FIND + condition, (parameter,))
        return [
            self._words.keep(n, Word(surface, key, base, _POS[pos], *rest))
            for n, surface, key, base, pos, *rest in rows
        ]


def _sentences(blob: bytes) -> list[tuple[int, int, tuple[int, ...]]]:
    """Each one's offsets in its text, and its words' ids."""
    numbers, at, sentences = struct.unpack(f"<{len(blob) // 4}I", blob), 0, []
    while at < len(numbers):
        first, at = at, at + 3 + numbers[at + 2]
        sentences.append((numbers[first], numbers[first + 1], numbers[first + 3 : at]))
    return sentences

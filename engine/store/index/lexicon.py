"""An utterance's analysis as a blob of word ids, so that nothing is parsed twice.

The blob is little-endian uint32: for each sentence its start, end and word count, then the ids.
"""

import json
import struct
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from engine.memo import Bounded, Memo
from engine.store.database import Database
from engine.store.index.packing import Packed
from engine.text.analysis import Sentence
from engine.text.words import Pos, Word

_COLUMNS, _VALUES = ", ".join(Word._fields), ", ".join("?" * len(Word._fields))
_POS = {pos.value: pos for pos in Pos}


class Lexicon:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._ids = Memo(self._add)
        self._words = Bounded[int, Word]()
        self._generation = None
        database.on_rollback.append(self.forget)

    def blobs(self, packed: Packed) -> list[bytes]:
        """Call inside a transaction: new words are added to the store."""
        self._refresh()
        numbers, ids = packed.numbers, np.array([*map(self._ids.__getitem__, packed.words), 0])
        whole = np.where(numbers < 0, ids[np.maximum(-1 - numbers, 0)], numbers).astype("<u4").tobytes()
        return [whole[4 * start : 4 * end] for start, end in pairwise([0, *packed.ends])]

    def unpack(self, blobs: Iterable[bytes]) -> list[tuple[Sentence, ...]]:
        """Many at once, so that one query finds all the words that are not cached."""
        numbers, sentences = _laid_out(blobs)
        known = self._known(set(numbers))
        words = tuple(map(known.__getitem__, numbers))
        return [tuple([Sentence(start, end, words[a:b]) for start, end, a, b in own]) for own in sentences]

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
                used.update(_laid_out([blob])[0])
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

    def _known(self, numbers: set[int]) -> dict[int, Word]:
        known = {number: word for number in numbers if (word := self._words.get(number))}
        if missing := numbers.difference(known):
            find = f"SELECT id, {_COLUMNS} FROM lexicon WHERE id IN (SELECT value FROM json_each(?))"
            for number, surface, key, base, pos, *rest in self._database.rows(find, (json.dumps(sorted(missing)),)):
                known[number] = self._words.keep(number, Word(surface, key, base, _POS[pos], *rest))
        return known


def _laid_out(blobs: Iterable[bytes]) -> tuple[list[int], list[list[tuple[int, int, int, int]]]]:
    """The ids end to end; and by blob, each sentence's offsets in its text and among those ids."""
    ids: list[int] = []
    found = []
    for blob in blobs:
        numbers, at, sentences = struct.unpack(f"<{len(blob) // 4}I", blob), 0, []
        while at < len(numbers):
            start, end, count = numbers[at : at + 3]
            at += 3 + count
            sentences.append((start, end, len(ids), len(ids) + count))
            ids += numbers[at - count : at]
        found.append(sentences)
    return ids, found

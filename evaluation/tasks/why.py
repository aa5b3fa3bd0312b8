"""Why-questions on documents. A reason is judged by the sentences of its first quote."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

from engine.text.analysis import analyse
from evaluation.data import Row, read_cases
from evaluation.figures import Marks, Statistic, total
from evaluation.matching import LONGEST_QUOTE, SHOWN, one_line
from evaluation.plain import as_reasons, bm25, content_keys, content_words, quote
from evaluation.task import Task

_SENTENCE = re.compile(r"[^。！？!?\n]+[。！？!?]*")  # as the labels were cut
_JUDGED = 10
_REAL = ("reason", "repeat")


class Why(Task):
    statistics: ClassVar[Mapping[str, Statistic]] = {"misquotes": total}

    def load(self) -> list[Row]:
        return read_cases("why")

    @property
    def texts(self) -> dict[str, str]:
        return self.data.corpus

    def run(self) -> list[Row]:
        return self.naze.why(self.naze.store("corpus", self.data.path("corpus")), self.questions)

    def baseline(self) -> list[Row]:
        """BM25 over sentences."""
        texts = self.texts
        spans: list[tuple[str, slice]] = []

        def sentences() -> Iterator[list[str]]:
            for document, text in texts.items():
                for start, end, words in analyse(text):
                    spans.append((document, slice(start, end)))
                    yield content_keys(words)

        rankings = bm25(sentences(), [content_words(question) for question in self.questions], _JUDGED)
        best = [[spans[at] for at in ranking] for ranking in rankings]
        return [as_reasons(quote(document, texts[document][span]) for document, span in own) for own in best]

    def mark(self, case: Row, reply: Row) -> Marks:
        grounds = len(case["reasons"])
        judged = verdicts(case, reply, self.data.corpus) if grounds else []
        shown = judged[:SHOWN]
        return {
            "first": [shown[:1] == ["reason"]] if grounds else [],
            "precision": [verdict in _REAL for verdict in shown],
            "distinct": [shown.count("reason") / min(SHOWN, grounds)] if grounds else [],
            "evokes@10": [sum(verdict in (*_REAL, "related") for verdict in judged) / _JUDGED] if grounds else [],
            "declined": [] if grounds else [not reply["reasons"]],
            "unjudged": [verdict == "unjudged" for verdict in shown],
            "misquotes": [judged.count("misquote")] if grounds else [],
        }

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield f"{case['question']} | {len(case['reasons'])} grounds"
        for verdict, reason in zip(verdicts(case, reply, self.data.corpus), reply["reasons"][:SHOWN], strict=False):
            yield f"  {verdict:9}{reason['label']}  {one_line(reason['quotes'][0])}"


def verdicts(case: Row, reply: Row, texts: dict[str, str]) -> list[str]:
    """For each reason: reason, repeat, related, wrong, unjudged or misquote."""
    groups = [*((kind, case.get(kind, [])) for kind in ("other", "counter", "related")), *enumerate(case["reasons"])]
    labels = {texts[document][start:end].strip(): kind for kind, spans in groups for document, start, end in spans}
    seen: set[int] = set()
    found = []
    for reason in reply["reasons"][:_JUDGED]:
        if not all(_is_verbatim(said, texts) for said in reason["quotes"]):
            found.append("misquote")
            continue
        kinds = {labels.get(sentence) for sentence in _quoted_sentences(reason["quotes"][0], texts)}
        if grounds := {kind for kind in kinds if isinstance(kind, int)}:
            found.append("reason" if grounds - seen else "repeat")
            seen |= grounds
        else:
            found.append("related" if "related" in kinds else "wrong" if kinds - {None} else "unjudged")
    return found


def _is_verbatim(said: Row, texts: dict[str, str]) -> bool:
    return 0 < len(said["text"]) <= LONGEST_QUOTE and said["text"] in texts.get(said["document"], "")


def _quoted_sentences(said: Row, texts: dict[str, str]) -> list[str]:
    """The two longest sentences of which a verbatim quote holds at least half."""
    text = texts[said["document"]]
    start = text.find(said["text"])
    end = start + len(said["text"])
    held = [s[0] for s in _SENTENCE.finditer(text) if 2 * (min(s.end(), end) - max(s.start(), start)) >= len(s[0])]
    return [sentence.strip() for sentence in sorted(held, key=len, reverse=True)[:2]]

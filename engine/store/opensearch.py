"""Documents in OpenSearch, for a corpus too large for one machine. Each line is one entry, under naze's own tokens."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from opensearchpy import NotFoundError, OpenSearch, OpenSearchException, RequestError, helpers

from engine.arrays import Ints
from engine.period import ALWAYS
from engine.store.audience import Audience
from engine.store.choosing import NEAR, choose, joined
from engine.store.documents import TITLE, Document, FileHolding, Progress, hash_of, in_batches, rows_of
from engine.store.keys import AnyOf, index_tokens, stored_groups
from engine.store.parallel import in_parallel
from engine.store.query import Query, SourceDown, Talk
from engine.text.analysis import Sentence
from engine.text.conversation import Conversation, Origin, Utterance
from engine.text.vocabulary import Vocabulary
from engine.text.words import Pos, Word

Json = dict[str, Any]
_MOST_HITS = 10_000  # OpenSearch's window
_TOKENS = {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False}
_MAPPINGS = {
    "dynamic": False,  # the text and its analysis are kept, but not indexed
    "properties": {
        "keys": _TOKENS,
        "around": _TOKENS,  # of the neighbouring lines too: past the window, it decides which matches are seen
        "file": {"type": "keyword"},
        "shared": {"type": "boolean"},
        "time": {"type": "double"},
        **{name: {"type": "long"} for name in ("lot", "position", "version")},
    },
    "_source": {"excludes": ["keys", "around"]},
}


class Cluster:
    name = "OpenSearch"

    def __init__(self, url: str, index: str, vocabulary: Vocabulary) -> None:
        self._client = OpenSearch(url, timeout=10, max_retries=0)
        self._index = index
        self._vocabulary = vocabulary

    def find(self, audience: Audience, query: Query) -> Talk:
        if not (audience.everything or audience.shared_documents) or not stored_groups(query.anchor, self._vocabulary):
            return Talk([])
        scope = _visible(audience)
        if query.period != ALWAYS:
            scope.append({"range": {"time": {"gte": query.period.start, "lt": query.period.end}}})
        with _reaching():
            near = [{"constant_score": {"filter": self._holding(hint, "around")}} for hint in query.hints]
            matches, total = self._matches({"filter": [*scope, self._holding(query.anchor)], "should": near})
            hints = [self._beside(scope, hint, matches) for hint in query.hints] if len(matches) > query.limit else []
            chosen = choose(matches, hints, query.limit)
            return Talk(list(self._stretches(scope, chosen, query)), total - len(chosen))

    def replace(
        self,
        file: str,
        documents: Sequence[Document],
        *,
        shared: bool,
        progress: Progress = lambda done, total: None,
    ) -> tuple[int, int]:
        """An entry's id and version come from its content, so importers can run at once, even on the same file."""
        version = hash_of(f"{shared} {[document.checksum for document in documents]}")
        stale = {"bool": {"filter": {"term": {"file": file}}, "must_not": {"term": {"version": version}}}}
        with _reaching():
            self._create_index()
            batches, done, stored = in_batches(documents), 0, 0
            for batch, lines in zip(batches, in_parallel(_entries, batches), strict=True):
                own = {"file": file, "shared": shared, "version": version}
                actions = (
                    {"_id": f"{hash_of(file)}:{line['lot']}:{line['position']}", "_source": line | own}
                    for line in lines
                )
                results = helpers.streaming_bulk(
                    self._client, actions, 5000, max_retries=6, index=self._index, request_timeout=120
                )
                stored += sum(
                    result["index"]["result"] == "created" and result["index"]["_id"].endswith(":0")
                    for _, result in results
                )
                progress(done := done + len(batch), len(documents))
            return stored, self._delete(stale)

    def forget(self, file: str) -> int:
        with _reaching():
            self._create_index()
            if erased := self._delete({"term": {"file": file}}):
                self._client.indices.forcemerge(index=self._index, only_expunge_deletes=True, request_timeout=3600)
            return erased

    def files(self, audience: Audience) -> list[FileHolding]:
        if not (audience.everything or audience.shared_documents):
            return []
        by_file = {
            "terms": {"field": "file", "size": _MOST_HITS},
            "aggs": {"shared": {"max": {"field": "shared"}}},
        }
        with _reaching():
            found = self._search(
                {"filter": [*_visible(audience), {"term": {"position": 0}}]}, size=0, aggs={"files": by_file}
            )
        buckets = found.get("aggregations", {"files": {"buckets": []}})["files"]["buckets"]
        return sorted(
            FileHolding(bucket["key"], bucket["doc_count"], bool(bucket["shared"]["value"])) for bucket in buckets
        )

    def _create_index(self) -> None:
        settings = {"merge.policy.expunge_deletes_allowed": 0, "codec": "best_compression"}
        try:
            self._client.indices.create(index=self._index, body={"settings": settings, "mappings": _MAPPINGS})
        except RequestError as error:
            if error.error != "resource_already_exists_exception":
                raise

    def _delete(self, query: Json) -> int:
        """Returns how many documents that was."""
        self._client.indices.refresh(index=self._index, request_timeout=120)
        documents = self._search({"filter": [query, {"term": {"position": 0}}]}, size=0)["hits"]["total"]["value"]
        self._client.delete_by_query(
            index=self._index, body={"query": query}, conflicts="proceed", refresh=True, request_timeout=3600
        )
        return int(documents)

    def _search(self, clauses: Json, **options: Any) -> Json:
        try:
            body = {"query": {"bool": clauses}, "track_total_hits": True} | options
            return dict(self._client.search(index=self._index, body=body, allow_partial_search_results=False))
        except NotFoundError:  # nothing has been imported yet
            return {"hits": {"hits": [], "total": {"value": 0}}}

    def _holding(self, wanted: AnyOf, field: str = "keys") -> Json:
        groups = [
            {"bool": {"filter": [{"term": {field: key}} for key in group]}}
            for group in stored_groups(wanted, self._vocabulary)
        ]
        return {"bool": {"should": groups, "minimum_should_match": 1}}

    def _matches(self, clauses: Json) -> tuple[Ints, int]:
        hits = self._search(clauses, size=_MOST_HITS, sort=["_score", "lot", "position"], stored_fields="_none_")[
            "hits"
        ]
        rows = [(hit["sort"][1], 0, hit["sort"][2]) for hit in hits["hits"]]
        return np.array(rows, np.int64).reshape(-1, 3), hits["total"]["value"]

    def _beside(self, scope: list[Json], hint: AnyOf, matches: Ints) -> Ints:
        documents = {"terms": {"lot": np.unique(matches[:, 0]).tolist()}}
        return self._matches({"filter": [*scope, self._holding(hint), documents]})[0]

    def _stretches(self, scope: list[Json], chosen: Ints, query: Query) -> Iterator[Conversation]:
        places = defaultdict(list)
        for lot, _, position in sorted(chosen.tolist()):
            places[lot].append((max(0, position - query.before), position + query.after))
        wanted = {lot: [(TITLE, TITLE), *joined(spans)] for lot, spans in places.items()}
        lines: dict[int, dict[int, Utterance]] = defaultdict(dict)
        lots = list(wanted)
        for start in range(0, len(lots), 100):  # a query may have only so many clauses
            clauses = [
                {
                    "bool": {
                        "filter": [
                            {"term": {"lot": lot}},
                            {"terms": {"position": [at for a, b in wanted[lot] for at in range(a, b + 1)]}},
                        ]
                    }
                }
                for lot in lots[start : start + 100]
            ]
            for hit in self._search({"filter": scope, "should": clauses, "minimum_should_match": 1}, size=_MOST_HITS)[
                "hits"
            ]["hits"]:
                lines[hit["_source"]["lot"]][hit["_source"]["position"]] = self._utterance(hit["_source"])
        for lot in lots:
            for first, last in wanted[lot][1:]:
                if run := tuple(lines[lot][at] for at in range(first, last + 1) if at in lines[lot]):
                    yield Conversation(run, heading=lines[lot].get(TITLE))

    def _utterance(self, entry: Json) -> Utterance:
        sentences = tuple(
            Sentence(start, end, tuple(map(_word, words.split("\n"))))
            for start, end, words in json.loads(entry["analysis"])
        )
        origin = Origin(entry["name"], "", entry["title"], entry["url"])
        return Utterance(entry["text"], self._vocabulary.rewrite_sentences(sentences), "", entry["time"], origin)


def _visible(audience: Audience) -> list[Json]:
    return [] if audience.everything else [{"term": {"shared": True}}]


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except OpenSearchException as error:  # its message may hold the address, with a password
        status = error.args[0] if error.args and isinstance(error.args[0], int) else type(error).__name__
        raise SourceDown(f"OpenSearch failed ({status}). Check that it is running at NAZE_OPENSEARCH_URL.") from error


def _entries(documents: list[Document]) -> list[Json]:
    entries = []
    for document in documents:
        rows = rows_of(document)
        tokens = [index_tokens(row.sentences) for row in rows]
        shared = {
            "lot": document.checksum,
            "name": document.id,
            "title": document.title,
            "url": document.url,
            "time": document.time,
        }
        for at, row in enumerate(rows):
            analysis = [(start, end, "\n".join(map("\t".join, words))) for start, end, words in row.sentences]
            around = " ".join(tokens[max(0, at - NEAR) : at + NEAR + 1])
            line = {"position": row.position, "text": row.text, "keys": tokens[at], "around": around}
            entries.append(shared | line | {"analysis": json.dumps(analysis, ensure_ascii=False)})
    return entries


@lru_cache(maxsize=1 << 16)
def _word(line: str) -> Word:
    surface, key, base, pos = line.split("\t")
    return Word(surface, key, base, Pos(pos))

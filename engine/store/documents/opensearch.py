"""Documents in OpenSearch, for a corpus too large for one machine. Each line is one entry, under naze's own tokens."""

import json
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, reduce
from itertools import groupby
from typing import Any

import numpy as np
from opensearchpy import NotFoundError, OpenSearch, OpenSearchException, RequestError, helpers

from engine.arrays import Ints
from engine.period import ALWAYS, Period
from engine.progress import Progress, silently
from engine.store.documents.document import (
    TITLE,
    Document,
    Documents,
    FileSummary,
    hash_of,
    is_table,
    rows_of,
    worked_on,
)
from engine.store.index.packing import UtteranceRow
from engine.store.index.tokens import CACHE_VERSION, AnyOf, index_tokens, is_newer, stored_groups
from engine.store.privacy.audience import Audience
from engine.store.search.query import NEAR, NO_PLACES, Matches, Reach, SourceDown, joined
from engine.text.analysis import Sentence, analyse
from engine.text.conversation import LINES_LOOKED_BACK, Conversation, Origin, Utterance, lines_without_secrets
from engine.text.vocabulary import Vocabulary
from engine.text.words import Pos, Word

Json = dict[str, Any]
_Place = tuple[int, int, int]  # lot, owner and position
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
        # `owner` is the file's hash, which tells apart copies of a document in different files.
        **{name: {"type": "long"} for name in ("lot", "owner", "position", "version", "size")},
    },
    "_source": {"excludes": ["keys", "around"]},
}
_VERSIONED = {"_meta": {"analysis": CACHE_VERSION}}


class OpenSearchDocuments:
    name = "OpenSearch"

    def __init__(self, url: str, index: str, vocabulary: Vocabulary, on_rebuild: Progress = silently) -> None:
        self._client = OpenSearch(url, timeout=10, max_retries=0)
        self._index = index
        self._vocabulary = vocabulary
        self._on_rebuild = on_rebuild

    def match(
        self, audience: Audience, wanted: Sequence[AnyOf], period: Period = ALWAYS, minor: Container[int] = ()
    ) -> Matches:
        if not (audience.everything or audience.shared_documents):
            return Matches([NO_PLACES] * len(wanted), [0] * len(wanted), 0, {})
        scope = _visible(audience)
        if period != ALWAYS:
            scope.append({"range": {"time": {"gte": period.start, "lt": period.end}}})
        with _reaching():
            self._rebuild_if_stale()
            near = [{"constant_score": {"filter": self._holding(one, "around")}} for one in wanted]
            found = [self._places({"filter": [*scope, self._holding(one)], "should": near}) for one in wanted]
            total = self._search({"filter": _visible(audience)}, size=0)["hits"]["total"]["value"]
        return Matches([places for places, _ in found], [count for _, count in found], total, {})

    def read(self, audience: Audience, places: Ints, reach: Reach, period: Period = ALWAYS) -> list[Conversation]:
        if not (audience.everything or audience.shared_documents):
            return []
        with _reaching():
            return list(self._stretches(_visible(audience), places, reach))

    def replace(
        self,
        file: str,
        documents: Documents,
        *,
        shared: bool,
        progress: Progress = silently,
    ) -> tuple[int, int]:
        """An entry's id and version come from its content, so importers can run at once, even on the same file."""
        version = reduce(lambda so_far, document: hash_of(f"{so_far} {document.checksum}"), documents, int(shared))
        owner = hash_of(file)
        own = {"file": file, "owner": owner, "shared": shared, "version": version}
        stale = {"bool": {"filter": {"term": {"file": file}}, "must_not": {"term": {"version": version}}}}
        with _reaching():
            self._create_index()
            done = stored = 0
            for batch, lines in worked_on(_entries, documents):
                actions = ({"_id": _id(line["lot"], owner, line["position"]), "_source": line | own} for line in lines)
                results = helpers.streaming_bulk(
                    self._client, actions, 5000, max_retries=6, index=self._index, request_timeout=120
                )
                stored += sum(
                    result["index"]["result"] == "created" and result["index"]["_id"].endswith(":0")
                    for _, result in results
                )
                progress(done := done + len(batch), len(documents))
            gone = self._delete(stale)
            gone.difference_update(document.id for document in documents)
            return stored, len(gone)

    def forget(self, file: str) -> int:
        with _reaching():
            self._create_index()
            erased = len(self._delete({"term": {"file": file}}))
            # Even with nothing deleted: an earlier try may have failed just here.
            self._client.indices.forcemerge(index=self._index, only_expunge_deletes=True, request_timeout=3600)
            return erased

    def files(self, audience: Audience) -> list[FileSummary]:
        if not (audience.everything or audience.shared_documents):
            return []
        firsts = {"filter": [*_visible(audience), {"term": {"position": 0}}]}
        page: Json = {"size": 1000, "sources": [{"file": {"terms": {"field": "file"}}}]}
        by_file = {"files": {"composite": page, "aggs": {"shared": {"max": {"field": "shared"}}}}}
        held = []
        with _reaching():
            while "after_key" in (found := self._search(firsts, size=0, aggs=by_file)["aggregations"]["files"]):
                page["after"] = found["after_key"]
                held += [
                    FileSummary(bucket["key"]["file"], bucket["doc_count"], bool(bucket["shared"]["value"]))
                    for bucket in found["buckets"]
                ]
        return held

    def _create_index(self) -> None:
        settings = {"merge.policy.expunge_deletes_allowed": 0, "codec": "best_compression"}
        try:
            self._client.indices.create(
                index=self._index, body={"settings": settings, "mappings": _MAPPINGS | _VERSIONED}
            )
        except RequestError as error:
            if error.error != "resource_already_exists_exception":
                raise
        self._rebuild_if_stale()

    def _rebuild_if_stale(self) -> None:
        """Lines are renewed in place, and the version is written last, so an interrupted run can be repeated."""
        mappings = self._client.indices.get_mapping(index=self._index, ignore_unavailable=True).values()
        held = [own["mappings"].get("_meta", {}).get("analysis", "") for own in mappings]
        if all(version == CACHE_VERSION for version in held):
            return
        if any(map(is_newer, held)):
            raise SourceDown("The OpenSearch index was written by a newer naze. Upgrade naze to use it.")
        self._client.indices.put_mapping(index=self._index, body={"properties": _MAPPINGS["properties"]})
        self._client.indices.refresh(index=self._index, request_timeout=120)
        total = self._client.count(index=self._index)["count"]
        in_order = {"sort": ["owner", "lot", "position"], "_source": ["owner", "lot", "text"]}
        hits = helpers.scan(self._client, in_order, index=self._index, preserve_order=True, request_timeout=120)
        documents = (
            list(own) for _, own in groupby(hits, lambda hit: (hit["_source"]["owner"], hit["_source"]["lot"]))
        )
        # An update, unlike a write, cannot bring back a line that another process has deleted meanwhile.
        updates = (
            {"_op_type": "update", "_id": hit["_id"], "doc": cache, "retry_on_conflict": 3}
            for lines in documents
            for hit, cache in zip(lines, _caches([analyse(hit["_source"]["text"]) for hit in lines]), strict=True)
        )
        results = helpers.streaming_bulk(
            self._client, updates, 2000, max_retries=6, ignore_status=404, index=self._index, request_timeout=120
        )
        for done, _ in enumerate(results, 1):
            self._on_rebuild(done, total)
        self._client.indices.refresh(index=self._index, request_timeout=120)
        self._client.indices.put_mapping(index=self._index, body=_VERSIONED)

    def _delete(self, query: Json) -> set[str]:
        """Returns the documents' ids."""
        self._client.indices.refresh(index=self._index, request_timeout=120)
        if not self._search({"filter": query}, size=0)["hits"]["total"]["value"]:
            return set()
        firsts = {"query": {"bool": {"filter": [query, {"term": {"position": 0}}]}}, "_source": ["name"]}
        names = {hit["_source"]["name"] for hit in helpers.scan(self._client, firsts, index=self._index)}
        self._client.delete_by_query(
            index=self._index, body={"query": query}, conflicts="proceed", refresh=True, request_timeout=3600
        )
        return names

    def _search(self, clauses: Json, **options: Any) -> Json:
        try:
            body = {"query": {"bool": clauses}, "track_total_hits": True} | options
            return dict(self._client.search(index=self._index, body=body, allow_partial_search_results=False))
        except NotFoundError:  # nothing has been imported yet
            return {"hits": {"hits": [], "total": {"value": 0}}, "aggregations": {"files": {}}}

    def _holding(self, wanted: AnyOf, field: str = "keys") -> Json:
        groups = [
            {"bool": {"filter": [{"term": {field: key}} for key in group]}}
            for group in stored_groups(wanted, self._vocabulary)
        ]
        return {"bool": {"should": groups, "minimum_should_match": 1}} if groups else {"match_none": {}}

    def _places(self, clauses: Json) -> tuple[Ints, int]:
        """And how many there are in all."""
        order = ["_score", "lot", "position", "owner", {"size": {"unmapped_type": "long"}}]
        hits = self._search(clauses, size=_MOST_HITS, sort=order, stored_fields="_none_")["hits"]
        rows = [(lot, 0, *rest) for _, lot, *rest in (hit["sort"] for hit in hits["hits"])]
        return np.array(sorted(rows), np.int64).reshape(-1, 5), hits["total"]["value"]

    def _stretches(self, scope: list[Json], chosen: Ints, reach: Reach) -> Iterator[Conversation]:
        places = defaultdict(list)
        for lot, _, position, owner, _ in sorted(chosen.tolist()):
            places[lot, owner].append((max(0, position - reach.before), position + reach.after))
        spans = {document: joined(places[document]) for document in sorted(places)}
        wanted = [
            (*document, at)
            for document, own in spans.items()
            for first, last in [(TITLE, TITLE), *((max(0, first - LINES_LOOKED_BACK), last) for first, last in own)]
            for at in range(first, last + 1)
        ]
        lines = self._lines(scope, wanted)
        for (lot, owner), own in spans.items():
            for first, last in own:
                earlier, run = (
                    [lines[lot, owner, at] for at in positions if (lot, owner, at) in lines]
                    for positions in (range(max(0, first - LINES_LOOKED_BACK), first), range(first, last + 1))
                )
                if run:
                    title, before = lines.get((lot, owner, TITLE)), "".join(line.text for line in earlier)
                    yield Conversation(tuple(lines_without_secrets(run, before)), "", title and title.without_secrets())

    def _lines(self, scope: list[Json], places: list[_Place]) -> dict[_Place, Utterance]:
        lines = {}
        for start in range(0, len(places), _MOST_HITS):
            ids = {"ids": {"values": [_id(*place) for place in places[start : start + _MOST_HITS]]}}
            for hit in self._search({"filter": [*scope, ids]}, size=_MOST_HITS)["hits"]["hits"]:
                entry = hit["_source"]
                lines[entry["lot"], entry["owner"], entry["position"]] = self._utterance(entry)
        return lines

    def _utterance(self, entry: Json) -> Utterance:
        sentences = tuple(
            Sentence(start, end, tuple(_word(*word) for word in words))
            for start, end, words in json.loads(entry["analysis"])
        )
        origin = Origin(entry["name"], "", entry["title"], entry["url"], is_table(entry["file"]))
        sentences = self._vocabulary.rewrite_sentences(sentences)
        time = entry.get("spoken_at", entry["time"])
        return Utterance(entry["text"], sentences, entry.get("speaker", ""), time, origin)


def _id(lot: int, owner: int, position: int) -> str:
    return f"{lot}:{owner}:{position}"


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
    for document, rows in zip(documents, rows_of(documents), strict=True):
        shared = {
            "lot": document.checksum,
            "name": document.id,
            "title": document.title,
            "url": document.url,
            "time": document.time,
        }
        caches = _caches([row.sentences for row in rows])
        entries += [
            shared | {"position": row.position, "text": row.text} | _spoken(row) | cache
            for row, cache in zip(rows, caches, strict=True)
        ]
    return entries


def _spoken(row: UtteranceRow) -> Json:
    """Only a transcript's lines have these."""
    fields = {"speaker": row.speaker or None, "spoken_at": row.spoken_at}
    return {name: value for name, value in fields.items() if value is not None}


def _caches(lines: list[tuple[Sentence, ...]]) -> list[Json]:
    """For each line of one document, the fields that come from its analysis."""
    tokens = list(map(index_tokens, lines))
    return [
        {
            "size": len(lines),
            "keys": tokens[at],
            "around": " ".join(tokens[max(0, at - NEAR) : at + NEAR + 1]),
            "analysis": json.dumps(sentences, ensure_ascii=False, separators=(",", ":")),
        }
        for at, sentences in enumerate(lines)
    ]


@lru_cache(maxsize=1 << 16)
def _word(surface: str, key: str, base: str, pos: str, *rest: str) -> Word:
    return Word(surface, key, base, Pos(pos), *rest)

"""The engine's parts, set up as the settings say."""

import logging
from functools import cache
from typing import TYPE_CHECKING

from bot.progress import RebuildBar
from bot.settings import Settings
from engine.errors import NazeError
from engine.models import use_models
from engine.sources.files.vocabulary import read_vocabulary
from engine.store.documents.document import DocumentStore
from engine.store.privacy.retention import Retention
from engine.store.store import Store
from engine.text.vocabulary import NO_VOCABULARY, Vocabulary

if TYPE_CHECKING:
    from engine.store.documents.opensearch import OpenSearchDocuments


def vocabulary_of(settings: Settings) -> Vocabulary:
    default = settings.data / "vocabulary.toml"
    path = settings.vocabulary or (default if default.is_file() else None)
    return read_vocabulary(path) if path else NO_VOCABULARY


def open_store(settings: Settings) -> Store:
    use_models(settings.models)
    retention = Retention(settings.retention_days, settings.excluded)
    return Store(settings.data, vocabulary_of(settings), retention, RebuildBar("the index"))


@cache
def _cluster(url: str, index: str, vocabulary: Vocabulary) -> "OpenSearchDocuments":
    try:
        from engine.store.documents.opensearch import OpenSearchDocuments
    except ModuleNotFoundError as error:
        raise NazeError(
            'NAZE_OPENSEARCH_URL needs an extra. In the naze folder, run: pip install ".[opensearch]"'
        ) from error
    logging.getLogger("opensearch").setLevel(logging.CRITICAL)  # naze reports its faults itself
    return OpenSearchDocuments(url, index, vocabulary, RebuildBar("the OpenSearch index"))


def cluster_of(store: Store, settings: Settings) -> "OpenSearchDocuments | None":
    return (
        _cluster(str(settings.opensearch_url), settings.opensearch_index, store.vocabulary)
        if settings.opensearch_url
        else None
    )


def document_stores(store: Store, settings: Settings) -> list[DocumentStore]:
    """Imports go to the last."""
    cluster = cluster_of(store, settings)
    return [store.documents, cluster] if cluster else [store.documents]

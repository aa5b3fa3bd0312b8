"""Small libraries to ask questions of."""

from engine.search.library import Library
from engine.store.channels.messages import Message
from engine.store.documents.document import Document
from engine.store.privacy.audience import OPERATOR


def library_with(store, texts, title="", file="file"):
    store.documents.replace(
        file, [Document(str(number), text, title) for number, text in enumerate(texts)], shared=False
    )
    return Library([store.search], OPERATOR, store.vocabulary)


def chat_with(store, lines, channel="general"):
    """Each line is "speaker text", a minute after the one before."""
    store.messages.name_channel("C1", channel)
    said = (line.split(" ", 1) for line in lines)
    store.messages.put(
        "C1",
        [
            Message(f"{1700000000 + 60 * n}.000100", text, who, is_bot=who.startswith("B"))
            for n, (who, text) in enumerate(said)
        ],
    )
    return Library([store.search], OPERATOR, store.vocabulary)

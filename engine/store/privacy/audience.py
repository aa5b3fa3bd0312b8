"""Who will read a reply, and so what the store may look at."""

import json
from dataclasses import dataclass

from engine.store.privacy.presence import EVIDENCE, QUOTABLE


@dataclass(frozen=True, slots=True)
class Audience:
    """What every reader of a reply could already read. There is no query without one."""

    channels: frozenset[str] = frozenset()
    shared_documents: bool = False
    everything: bool = False
    withheld: bool = False  # also the messages that Slack may no longer have, and that nobody shared

    def within(self, channels: frozenset[str]) -> "Audience":
        """The same readers, asking about some channels only."""
        return Audience(channels if self.everything else channels & self.channels, withheld=self.withheld)

    def __and__(self, other: "Audience") -> "Audience":
        if self.everything or other.everything:
            return other if self.everything else self
        documents, withheld = self.shared_documents and other.shared_documents, self.withheld and other.withheld
        return Audience(self.channels & other.channels, documents, withheld=withheld)

    def __le__(self, other: "Audience") -> bool:
        return self & other == self

    def reads(self, channel: str) -> bool:
        return self.everything or channel in self.channels


OPERATOR = Audience(everything=True, withheld=True)


def quotable(audience: Audience) -> str:
    """A condition on `utterances`, besides `visible`."""
    return EVIDENCE if audience.withheld else QUOTABLE


def size_for(audience: Audience) -> str:
    """An expression on `sources`: how many of its utterances are `quotable`."""
    return "size" if audience.withheld else "size - withheld"


def visible(audience: Audience) -> tuple[str, tuple[object, ...]]:
    """A condition on `sources`, with its parameters."""
    if audience.everything:
        return "TRUE", ()
    condition = "(sources.channel IN (SELECT value FROM json_each(?)) OR (? AND sources.shared))"
    return condition, (json.dumps(sorted(audience.channels)), audience.shared_documents)

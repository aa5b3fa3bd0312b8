"""In Slack, naze quotes only what Slack still has, or what the operator shared. The rest is for the terminal."""

from enum import IntEnum


class Presence(IntEnum):
    """What naze knows of a stored message. The numbers are in the store, and in its triggers."""

    IN_SLACK = 0
    UNCERTAIN = 1  # Slack had it, and may or may not now
    EXPORTED = 2  # only an export vouches for it
    DELETED = 3  # someone took it back, so sharing its export does not bring it back


QUOTABLE = "presence <= 2 * is_shared"  # a condition on `utterances`

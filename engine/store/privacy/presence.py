"""In Slack, naze quotes only what Slack still has, or what the operator shared. The rest is for the terminal."""

from enum import IntEnum


class Presence(IntEnum):
    """What naze knows of a stored message. The numbers are in the store, and in its triggers."""

    IN_SLACK = 0
    UNCERTAIN = 1  # Slack had it, and may or may not now
    EXPORTED = 2  # only an export vouches for it
    DELETED = 3  # someone took it back, so sharing its export does not bring it back


class Hold(IntEnum):
    """What keeps a message out of answers, whatever its presence. The numbers are in the store."""

    NONE = 0
    MAY_BE_PREVIEW = 1  # what it seems to forward may be a link's preview, so it is for the terminal until read again
    REQUEST = 2  # naze took it for a request, which is never evidence


# Conditions on `utterances`: what Slack's members may be quoted, and what the operator may.
QUOTABLE = "presence <= 2 * is_shared AND hold = 0"
EVIDENCE = f"hold != {Hold.REQUEST}"

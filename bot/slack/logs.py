"""Logs that hold no message text and no tokens."""

import logging
import re
import traceback

_OURS = ("bot.", "engine.")
_BEFORE_DETAILS = re.compile(r"[^:({\[<\n]*")


class _Discreet(logging.Formatter):
    """Libraries put payloads and URLs after a colon or a bracket, and an exception's message may quote anything."""

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if not record.name.startswith(_OURS):
            message = f"{record.name}: {_BEFORE_DETAILS.findall(message)[0].encode('ascii', 'ignore').decode()[:100]}"
        line = f"{self.formatTime(record)} {record.levelname} {message}"
        if record.exc_info and record.exc_info[0]:
            line += "\n" + "".join(traceback.format_tb(record.exc_info[2])) + record.exc_info[0].__name__
        return line


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.getLogger("slack_bolt").setLevel(logging.ERROR)  # it warns that our own `authorize` is in use
    logging.captureWarnings(True)

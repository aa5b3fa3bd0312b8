"""The text of a PDF, with a form feed between its pages."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from engine.errors import NazeError
from engine.sources.decoding import LONGEST_RECORD, read_bytes

_PATIENCE = 120  # seconds
_OCR = "Run OCR on it, for example with ocrmypdf, and import the result."
_PROBLEMS = {
    "locked": "has a password. Open it, and save or print a copy without one.",
    "damaged": "cannot be read as a PDF. It is damaged, too large once unpacked, or not a PDF. "
    "Open it, and print it to a new PDF.",
    "long": f"is longer than {LONGEST_RECORD:,} characters. Split it.",
    "slow": f"takes more than {_PATIENCE} seconds to read. Split it.",
    "scanned": f"holds only pictures of its pages, as a scan does. {_OCR}",
    "garbled": f"has fonts that do not say which characters they draw. {_OCR}",
}
_SKIPPED = {
    "hidden": "runs of hidden text",
    "scanned": "pages that are only a picture, which need OCR",
    "garbled": "pages whose fonts do not say which characters they draw, which need OCR",
}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ufeff]")
_SYMBOL_BULLET = re.compile("^ *[\uf000-\uf0ff] *", re.MULTILINE)  # Word draws its bullets in Wingdings


def read_pdf(path: Path, skipped: Counter[str]) -> str:
    # -P keeps this folder off the worker's import path.
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_worker.py")), str(LONGEST_RECORD)]
    try:
        worker = subprocess.run(command, input=read_bytes(path), capture_output=True, timeout=_PATIENCE)
    except subprocess.TimeoutExpired:
        raise NazeError(f"{path} {_PROBLEMS['slow']}") from None
    result = {"problem": "damaged"} if worker.returncode else json.loads(worker.stdout)
    if "problem" in result:
        raise NazeError(f"{path} {_PROBLEMS[result['problem']]}")
    counts = Counter[str](result["counts"])
    text = "\f".join(_SYMBOL_BULLET.sub("・", _UNPRINTABLE.sub("", page)) for page in result["pages"])
    if not text.strip() and (cause := next((cause for cause in ("garbled", "scanned") if counts[cause]), None)):
        raise NazeError(f"{path} {_PROBLEMS[cause]}")
    skipped.update({_SKIPPED[cause]: count for cause, count in counts.items()})
    return text

"""A file's bytes as text, within the stated limits."""

import gzip
import re
import unicodedata
import zlib
from pathlib import Path

import charset_normalizer

from engine.errors import NazeError

LARGEST_FILE = 512 * 2**20  # bytes, unpacked
LONGEST_RECORD = 2_000_000  # characters


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise too_large(str(path))
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = bytearray()
            while chunk := file.read(2**22):
                data += chunk
                if len(data) > LARGEST_FILE:
                    raise too_large(str(path))
    except (OSError, EOFError, zlib.error) as error:
        raise NazeError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    return bytes(data)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def read_lines(path: Path) -> str:
    """Text with its line breaks as \\n, whichever system saved it."""
    text = re.sub("\r\n?", "\n", read_text(path)).rstrip("\x1a")
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise NazeError(f"{path}, line {line}: a NUL character, which text never holds. Save the file as UTF-8 text.")
    return text


def decode(data: bytes, name: str) -> str:
    encodings = ["utf_8", "utf_16", "cp932", "euc_jp"]
    best = charset_normalizer.from_bytes(data, threshold=1.0, cp_isolation=encodings).best()
    if best is None:
        raise NazeError(f"{name} is not text in UTF-8, UTF-16, Shift_JIS or EUC-JP. Save it as UTF-8.")
    return str(best)


def too_large(name: str) -> NazeError:
    return NazeError(f"{name} holds more than {LARGEST_FILE // 2**20} MiB. Split it into smaller files.")


def storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file or database can hold."""
    return text.encode("utf-8", "replace").decode("utf-8")


def kind_of(path: Path) -> str:
    """The suffix that says what the file holds: .jsonl for a.jsonl.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def name_of(path: Path) -> str:
    return storable(unicodedata.normalize("NFC", path.name))


def identity_of(path: Path) -> str:
    """What the store knows a file by, however it was named on the command line."""
    return storable(str(path.resolve()))

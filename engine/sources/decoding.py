"""A file's bytes as text, within the stated limits."""

import gzip
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import dropwhile
from pathlib import Path
from typing import IO, Any

from engine.errors import NazeError
from engine.store.documents.document import TABLE_KINDS

LARGEST_FILE = 512 * 2**20  # bytes, unpacked
LONGEST_RECORD = 2_000_000  # characters
_LONGEST_LINE = 25 * LONGEST_RECORD  # of a file that is read line by line
_SAMPLE = 2**18  # bytes from which a big file's encoding is told
_WITHIN_CHARACTERS = bytes(range(0x40, 0x100))  # a sample must not end in one of these
_UNREADABLE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, ValueError)


class _Limited(io.RawIOBase):
    """A gzip file does not declare its size."""

    def __init__(self, file: io.BufferedIOBase | IO[bytes], name: str) -> None:
        self._file, self._name, self._size = file, name, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        self._size += len(data)
        if self._size > LARGEST_FILE:
            raise too_large(self._name)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _unpacked(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise too_large(str(path))
        with ExitStack() as stack:
            file: io.BufferedIOBase | IO[bytes]
            if member := _lone_table(path):
                file = stack.enter_context(stack.enter_context(zipfile.ZipFile(path)).open(member))
            elif path.suffix.lower() == ".gz":
                file = stack.enter_context(gzip.open(path))
            else:
                file = stack.enter_context(path.open("rb"))
            yield io.BufferedReader(_Limited(file, str(path)), 2**16)
    except _UNREADABLE as error:
        raise NazeError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def _lone_table(path: Path) -> str:
    """Google Forms and Qualtrics zip the one table that they export. JSON in a zip file is taken to be Slack's."""
    if path.suffix.lower() == ".zip":
        with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not re.search(r"/$|(?:^|/)(?:\.|__MACOSX)", name)]
            if len(names) == 1 and Path(names[0].lower()).suffix in set(TABLE_KINDS) - {".json"}:
                return names[0]
    return ""


def read_bytes(path: Path, size: int = -1) -> bytes:
    with _unpacked(path) as file:
        return file.read(size)


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """A stream with its line breaks as \\n, whichever system saved it."""
    with _unpacked(path) as file:
        blocks = iter(lambda: file.read(_SAMPLE), b"")
        sample = next(dropwhile(bytes.isascii, blocks), b"") + file.readline(_SAMPLE)  # every encoding shares ASCII
        sample = sample.rstrip(_WITHIN_CHARACTERS) if file.read(1) else sample
    encoding = "utf_16" if sample.startswith((b"\xff\xfe", b"\xfe\xff")) else _encoding_of(sample, str(path))
    with _unpacked(path) as file:
        try:
            yield io.TextIOWrapper(file, "utf_8_sig" if encoding == "utf_8" else encoding)
        except UnicodeError as error:
            raise NazeError(f"{path} begins in {encoding}, but does not go on in it. Save it as UTF-8.") from error


def lines_in(path: Path) -> Iterator[str]:
    """One at a time, each ending in \\n."""
    with open_text(path) as text:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE + 1), ""), 1):
            if "\0" in line:
                raise NazeError(
                    f"{path}, line {number}: a NUL character, which text never holds. Save the file as UTF-8 text."
                )
            if len(line) > _LONGEST_LINE:
                raise NazeError(f"{path}, line {number}: longer than {_LONGEST_LINE:,} characters. Split it.")
            yield line if line.endswith("\n") else line.rstrip("\x1a") + "\n"


def read_lines(path: Path) -> str:
    text = io.StringIO()
    text.writelines(lines_in(path))
    return text.getvalue()


def decode(data: bytes, name: str) -> str:
    return data.decode(_encoding_of(data, name)).removeprefix("\ufeff")


def _encoding_of(data: bytes, name: str) -> str:
    encodings = ["utf_8", "utf_16", "cp932", "euc_jp"]
    import charset_normalizer  # every command imports this module, and few need it

    best = charset_normalizer.from_bytes(data, threshold=1.0, cp_isolation=encodings).best()
    if best is None:
        raise NazeError(f"{name} is not text in UTF-8, UTF-16, Shift_JIS or EUC-JP. Save it as UTF-8.")
    return best.encoding


def too_large(name: str) -> NazeError:
    return NazeError(f"{name} holds more than {LARGEST_FILE // 2**20} MiB. Split it into smaller files.")


def storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file or database can hold."""
    return text.encode("utf-8", "replace").decode("utf-8")


def kind_of(path: Path) -> str:
    """The suffix that says what the file holds: .jsonl for a.jsonl.gz."""
    return Path((_lone_table(path) or path.name).lower().removesuffix(".gz")).suffix


def name_of(path: Path) -> str:
    return storable(unicodedata.normalize("NFC", path.name))


def identity_of(path: Path) -> str:
    """What the store knows a file by, however it was named on the command line."""
    return storable(str(path.resolve()))

"""Small files, as programs write them. Tests run in a scratch folder."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl

from engine.sources.files.columns import TableOptions
from engine.sources.files.documents import read_documents
from engine.sources.files.transcripts import read_conversations
from tests.conftest import TOKYO

APRIL_1 = 1711897200.0  # 2024-04-01 00:00 in Tokyo
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"]


def saved(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def documents_in(name, content, **options):
    return list(read_documents(saved(name, content), TOKYO, TableOptions(**options)).documents)


def turns_in(name, content):
    [conversation] = read_conversations(saved(name, content), TOKYO, TableOptions())
    return [(said.speaker, said.text, said.time) for said in conversation.utterances]


def quotes_in(result):
    """Of `naze why --json`, whether or not the ranking takes them for reasons."""
    answer = json.loads(result.stdout)
    return [quote for reason in answer["reasons"] for quote in reason["quotes"]] + answer["mentions"]


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def zipped(members, unflagged=None):
    """With `unflagged`, names are in that encoding and lack the UTF-8 flag."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(unflagged), self.flag_bits

    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr((Member if unflagged else zipfile.ZipInfo)(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in sorted(archive.namelist())}

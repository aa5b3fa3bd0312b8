import gzip

import pytest

from engine.sources.files.vocabulary import read_vocabulary
from engine.store.documents.document import Document
from tests.sources.files import APRIL_1, ENCODINGS, documents_in, json_lines, saved

TEXT = "経費精算は、領収書を貼るのが面倒です。\n承認も遅い。"
HTML = """<!DOCTYPE html><html><head><title>経費の話</title><script>var a = "広告";</script></head>
<body><nav><a href="/">ホーム</a></nav><div>
<p><b>経費精算</b>は、<a href="/r"><ruby>領収書<rp>(</rp><rt>りょうしゅうしょ</rt>\
<rp>)</rp></ruby></a>を貼るのが<span>面倒</span>です。</p>
<p>承認も遅い。</p></div><footer>無断転載禁止</footer></body></html>"""
MARKDOWN = """---
author: 青木
---
# 経費の話

経費精算は、[領収書](https://example.com)を貼るのが**面倒**です。![図](a.png)

```
コード
```
- 承認も遅い。
"""
FILES = {
    "a.txt": (f"{TEXT}\n\n", Document("a.txt", TEXT)),
    "a.md": (MARKDOWN, Document("a.md", f"経費の話\n{TEXT}", "経費の話")),
    "A.HTM": (HTML, Document("A.HTM", TEXT, "経費の話")),
    "a.jsonl": (
        json_lines({"id": 7, "text": TEXT, "title": "経費の話", "url": "https://example.com", "date": "2024/4/1"}),
        Document("7", TEXT, "経費の話", "https://example.com", APRIL_1),
    ),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("encoding", "newline"), list(zip(ENCODINGS, ["\n", "\r", "\r\n", "\r\n", "\n"], strict=True)))
def test_each_kind_of_document_in_each_encoding(name, encoding, newline):
    content, expected = FILES[name]
    assert documents_in(name, content.replace("\n", newline).encode(encoding)) == [expected]


def test_json_lines_may_be_gzipped_joined_and_hold_odd_characters():
    content = '{"id": "a", "text": "前\u2028後"}\n\n\ufeff{"id": "b", "text": "半\\ud83d"}\n{"id": "c", "text": null}'
    assert documents_in("a.jsonl.gz", gzip.compress(content.encode())) == [
        Document("a", "前\u2028後"),
        Document("b", "半?"),
    ]


@pytest.mark.parametrize("date", ["2024年4月1日", 20240401, 1711897200, "1711897200.0", 1711897200000])
def test_a_documents_date(date):
    assert documents_in("a.jsonl", json_lines({"id": "a", "text": "遅い", "date": date}))[0].time == APRIL_1


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("cp932", "\r"), ("utf-16", "\r\n")])
def test_the_vocabulary_as_editors_save_it(encoding, newline):
    content = f'# 用語{newline}synonyms = [["猫", "犬"]]{newline}'
    assert read_vocabulary(saved("a.toml", content.encode(encoding))).stored_as("猫") == [("犬",), ("猫",)]

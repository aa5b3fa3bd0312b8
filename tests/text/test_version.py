"""The analysis and the index's tokens change only together with their version."""

import hashlib
import json
import random

from bot.demo import WORKSPACE
from engine.store.index.tokens import CACHE_VERSION, index_tokens
from engine.text.analysis import analyse
from engine.text.asides import analyse_message

# Add a line for each new version, and never change one.
FINGERPRINTS = {"3.2": "c28a47bb8dd32846", "3.3": "12243d7fb52bd1b8", "3.4": "a2158a4dc7b1173f"}
PIECES = (
    "a Z go io Vim vim-lsp coc.nvim reflect.ValueOf C++ C# 1.14 go1.14 3,000 5GB 10ms www WW é ｖｉｍ ﾊﾟ ㍿ 😀 "
    ":smile: @here @U012 @青木 https://example.com/a/repo-name?q=1 ` ``` > _ - . & # + ' , 。 ． ! ? = 「 」 "
    "（ ） 、 \n \t \0 　 御 ゴッ お 猫 渋谷 ペース オタク サーバー むずわぐ 信じません 使えない 高すぎる "
    "便利な 行った 3個 今日 山田さん を は の て ね"
).split(" ")


def test_the_output_changes_only_with_the_version():
    draw = random.Random(0)
    texts = [message["text"] for day in sorted(WORKSPACE.glob("*/*.json")) for message in json.loads(day.read_bytes())]
    texts += ["".join(draw.choices([*PIECES, " "], k=draw.randrange(1, 12))) for _ in range(3000)]
    texts += [
        "長い文、" * 200,
        "ア" * 2000,
        f"https://example.com/{'a' * 150} です",
        "「遅い」 青木 · #dev · 4/6\n本文",
    ]
    analysed = [*map(analyse, texts), *(analyse_message(text, len(text) // 4, ()) for text in texts[-1000:])]
    output = json.dumps([(sentences, index_tokens(sentences)) for sentences in analysed])
    assert hashlib.sha256(output.encode()).hexdigest()[:16] == FINGERPRINTS.get(CACHE_VERSION), (
        "Raise ANALYSER_VERSION, or _TOKENS_VERSION if only the tokens changed, and add its fingerprint. "
        "Otherwise erasure would miss words in existing stores."
    )

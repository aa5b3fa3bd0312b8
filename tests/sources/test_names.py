"""The names of people and channels in exports. All are fictional."""

import json
from itertools import permutations

import pytest

from tests.sources.files import quotes_in, saved

REASON = "経費精算は領収書を台紙に貼るから面倒です"


def export(folder, channel, person, *messages):
    saved(f"{folder}/channels.json", json.dumps([{"id": "C1", "name": channel}]))
    saved(f"{folder}/users.json", json.dumps([{"id": "U01", "name": person}, {"id": "U0EXT1"}]))
    records = [{"user": "U01", "ts": f"{1776643200 + at}.000100", **message} for at, message in enumerate(messages)]
    saved(f"{folder}/{channel}/2026-04-20.json", json.dumps(records))
    return folder


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_newest_names_stay_in_any_order_of_importing(naze, order):
    for age in order:
        naze("import", export(f"e{age}", f"keiri-{age}", f"青木{age}", {"text": REASON}, *[{"text": "はい"}] * age))
    [quote, *_] = quotes_in(naze("why", "--json", "なぜ経費精算は面倒なのか", "--channel", "keiri-2"))
    assert quote["source"].startswith("青木2 · #keiri-2")


def test_a_former_name_still_excludes_a_channel(naze, monkeypatch):
    naze("import", export("newer", "keiri-2025", "青木", {"text": "はい"}, {"text": "はい"}))
    monkeypatch.setenv("NAZE_EXCLUDE_CHANNELS", "keiri")
    assert "0 messages" in naze("import", export("older", "keiri", "青木", {"text": REASON})).stdout


def test_outsiders_are_named_by_the_messages_themselves(naze, store):
    posted = {"user": "U0EXT1", "text": REASON, "user_profile": {"display_name": "", "real_name": "北川 涼"}}
    mention = {"text": "<@U0EXT2|南> 承知しました", "user_profile": {"display_name": "昔の名前"}}
    naze("import", export("e", "ext", "青木", posted, mention))
    assert store.read.people() == {"U01": "青木", "U0EXT1": "北川 涼", "U0EXT2": "南"}

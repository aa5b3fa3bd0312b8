"""In random workspaces, every reply equals the one given when the text that its readers may not see does not exist.

That is other channels' text, and also what Slack no longer has and nobody shared.
"""

import json
import os
import random
import re
import shutil
from dataclasses import dataclass, field

import pytest

from engine.period import DAY
from engine.sources.importing import Importer
from engine.store.backup import back_up
from engine.store.channels.schedules import Schedule
from engine.store.store import FILE_NAME, Store
from tests.conftest import TOKYO
from tests.fake_judge import choosing
from tests.fake_slack import FakeSlack
from tests.fake_slack.posts import walk
from tests.slack.exports import export
from tests.slack.harness import QUESTION, forge, running, settled

SEEDS = range(int(os.environ.get("NAZE_TEST_PRIVACY_SEEDS", 4)))
NOW = 1777021200.0  # Friday 2026-04-24 18:00
THINGS = ("領収書", "承認", "台紙", "印鑑", "締切", "交通費", "上司", "伝票", "口座", "規程", "通帳", "封筒")
SAYINGS = (
    "経費精算は{}を毎回確認しないといけないから面倒",
    "{}の手続きに時間がかかるので、経費精算は面倒です",
    "経費精算は{}のせいで不便だ",
    "{}の件はどうなりましたか",
    "{}を更新しました",
)
PREVIEWED = "経費精算は買収の準備で止まっているから面倒"
WHY = {"job": "why", "object": "経費精算", "impression": "面倒"}


@dataclass
class Room:
    members: set
    is_private: bool
    is_shared: bool = False
    is_joined: bool = True  # at first
    export: str = ""  # "terminal" or "shared", if it is imported
    fate: str = ""  # "archive" or "remove_bot", if naze loses it
    messages: list = field(default_factory=list)
    deleted: set = field(default_factory=set)
    purged: set = field(default_factory=set)
    is_lost_unseen: bool = False  # while naze was down, or since the backup that it runs on

    def quotable(self):
        if self.fate == "remove_bot" or self.is_lost_unseen or not (self.is_joined or self.export == "shared"):
            return []
        gone = self.deleted | (set() if self.export == "shared" else self.purged)
        return [message for message in self.messages if message["ts"] not in gone]


class World:
    """The rule of who may see what, written without any of naze's code."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.people = {"UFULL1": "full", "UFULL2": "full", "UFULL3": "full", "UGUEST": "guest", "UOUT": "outsider"}
        self.rooms = {}
        for number in range(9):
            members = {"UFULL1", *chance.sample(["UFULL2", "UFULL3"], chance.randint(0, 2))}
            members |= {"UGUEST"} if number == 1 or chance.random() < 0.15 else set()
            members |= {"UOUT"} if number == 2 else set()
            room = Room(members, chance.random() < 0.4, "UOUT" in members, is_joined=number not in (5, 6))
            room.export = chance.choice(["terminal", "shared", "" if room.is_joined else "shared"])
            things = chance.sample(THINGS, 4)
            for at in range(36):
                age = 120 * DAY if at < 3 else 40 * DAY if at < 6 else 3 * DAY if at < 18 else DAY / 2
                text = chance.choice(SAYINGS).format(things[(at + 4) // 10])
                message = {
                    "user": chance.choice(sorted(members)),
                    "text": text,
                    "ts": f"{NOW - age + 60 * at + number:.6f}",
                }
                if at % 9 == 8:  # a link to a message in a channel that nobody here is in
                    message["attachments"] = [{"is_msg_unfurl": True, "author_id": "UFULL2", "text": PREVIEWED}]
                room.messages.append(message | ({"thread_ts": room.messages[12]["ts"]} if 12 < at < 16 else {}))
            self.rooms[f"CROOM{number}"] = room
        self.documents = {name: SAYINGS[0].format(chance.choice(THINGS)) for name in ("shared", "unshared")}
        self.start = (
            dict(self.people),
            {id: (sorted(r.members), r.is_private, r.is_shared) for id, r in self.rooms.items()},
        )
        self.joined = list(self.rooms)[:5]
        self.is_imported_late, self.is_restored = chance.random() < 0.5, chance.random() < 0.5
        self.history_order = chance.choice(["newest", "oldest"])
        losses = [loss for id in self.joined for loss in self.losses(id)]
        for id, fate in zip(("CROOM7", "CROOM8"), chance.sample(["archive", "remove_bot"], 2), strict=True):
            self.rooms[id].fate = "remove_bot" if self.rooms[id].is_private else fate
            losses.append((fate, id))
        chance.shuffle(losses)
        self.lost_while_up, self.lost_while_down = losses[::2], losses[1::2]
        for _, id, *_ in losses if self.is_restored else self.lost_while_down:
            self.rooms[id].is_lost_unseen = bool(self.rooms[id].fate)
        self.missed, self.heard = [self.change() for _ in range(2)], [self.change() for _ in range(3)]

    def losses(self, id):
        """Take messages from a channel here, and yield how to do so in Slack."""
        room = self.rooms[id]
        if self.chance.random() < 0.6:
            room.purged = {message["ts"] for message in room.messages[:6]}
            yield "purge", id, 30
        for at in (self.chance.randint(13, 15), *self.chance.sample(range(16, 36), 3)):
            room.deleted.add(room.messages[at]["ts"])
            yield "delete", id, room.messages[at]["ts"]

    def change(self):
        """Apply one change here, and return how to make it in Slack."""
        id = self.chance.choice(self.joined)
        room, kind = self.rooms[id], self.chance.choice(["private", "private", "public", "share", "in", "out", "guest"])
        if kind in ("private", "public"):
            room.is_private = kind == "private"
            return f"make_{kind}", id
        if kind == "share":
            room.is_shared = True
            return "share", id
        if kind == "guest":
            self.people["UFULL3"] = "guest"
            return "make_guest", "UFULL3"
        person = self.chance.choice(["UFULL2", "UFULL3", "UGUEST"])
        room.members ^= {person}
        return "join" if person in room.members else "leave", id, person

    def channels_of(self, person):
        archived = [id for id, room in self.rooms.items() if room.fate == "archive"]
        return {id for id in self.joined + archived if person in self.rooms[id].members}

    def readable(self, reader):
        open_to_staff = {id for id, room in self.rooms.items() if not room.is_private} | {"shared"}
        if room := self.rooms.get(reader):
            is_staff_only = not room.is_shared and all(self.people[person] == "full" for person in room.members)
            return {reader} | (open_to_staff if is_staff_only else set())
        own = {id for id, room in self.rooms.items() if reader in room.members}
        return own | (open_to_staff if self.people[reader] == "full" else set())


def build(world, existing, slack, folder):
    """With `existing`, only those channels and documents have text, and only what may be quoted in Slack."""
    people, rooms = world.start
    for person, kind in people.items():
        slack.add_user(person.lower(), id=person, guest=kind == "guest", external=kind == "outsider")
        slack.dm_channel(person)
    for id, (members, is_private, is_shared) in rooms.items():
        room = world.rooms[id]
        slack.add_channel(id.lower(), members, id=id, private=is_private, shared=is_shared, with_bot=room.is_joined)
        for message in room.messages if existing is None else room.quotable() if id in existing else []:
            slack.add_history(id, message)
    for kind in ("terminal", "shared"):
        export(slack, folder / kind, *(id for id, room in world.rooms.items() if room.export == kind))


def bring_in(world, existing, folder):
    with Store(folder / "data") as store:
        for kind in ("terminal", "shared"):
            if any((folder / kind).glob("*/*.json")):  # an export without messages is refused
                Importer(store, store.documents, TOKYO, kind == "shared").bring_in(folder / kind)
        for name in sorted(world.documents if existing is None else existing & set(world.documents)):
            (file := folder / f"{name}.jsonl").write_text(json.dumps({"id": name, "text": world.documents[name]}))
            Importer(store, store.documents, TOKYO, name == "shared").bring_in(file)


async def lose(slack, losses):
    for method, id, *arguments in losses:
        if method == "purge":
            slack.purge(id, *arguments)
        elif method != "delete" or arguments[0] in slack.channels[id].messages:
            await getattr(slack, method)(id, *arguments)


async def live_through(world, existing, slack, folder):
    """naze reads everything and is backed up. Then Slack loses some of it, in part while naze is down."""
    data = folder / "data"
    if not world.is_imported_late:
        bring_in(world, existing, folder)
    async with running(slack, data) as server:
        back_up(server.context.store, folder / "backup")
        await lose(slack, world.lost_while_up)
        await settled(server)
    await lose(slack, world.lost_while_down)
    if world.is_restored:
        for file in data.glob(f"{FILE_NAME}*"):
            file.unlink()
        shutil.copy(folder / "backup", data / FILE_NAME)
    if world.is_imported_late:
        bring_in(world, existing, folder)


def channel_paths(world, slack, server, here):
    def mention(text):
        return lambda: slack.say(here, "UFULL1", f"<@{slack.bot_user}> {text}")

    def digest(covers):
        server.context.store.schedules.put(Schedule(here, tuple(covers), "daily", 17 * 60, "UFULL1", NOW - DAY))
        return server.tick()

    yield "mention", mention(QUESTION)
    yield "impressions", mention("経費精算の印象")
    yield "share", lambda: forge(slack, here, "UFULL1", "share", WHY)
    yield "picture", lambda: forge(slack, here, "UFULL1", "ask", WHY | {"job": "graph"}, is_ephemeral=False)
    yield "shortcut", lambda: slack.shortcut(here, "UFULL1", world.rooms[here].messages[12]["ts"])
    yield "digest", lambda: digest(id for id in world.joined if id in world.readable(here))
    yield "digest of all", lambda: digest(world.rooms)
    yield "digests", mention("ダイジェスト 一覧")
    for id in world.rooms:
        yield f"now {id}", mention(f"いま <#{id}>")
        yield f"why {id}", lambda id=id: forge(slack, here, "UFULL1", "share", WHY | {"channels": [id]})
        if id == here or id not in world.readable(here):
            yield f"chart {id}", mention(f"流れ <#{id}>")
        if id not in world.readable(here):
            yield f"preview {id}", mention(f"ダイジェスト <#{id}>")


def person_paths(world, slack, server, person):
    here = next((id for id in world.joined if person in world.rooms[id].members), slack.dm_channel(person))

    def own_digest():
        server.context.store.schedules.put(Schedule(slack.dm_channel(person), (), "daily", 17 * 60, person, NOW - DAY))
        return server.tick()

    yield "button", lambda: forge(slack, here, person, "ask", WHY)
    yield "quotes", lambda: forge(slack, here, person, "private", WHY | {"job": "quotes"}, is_ephemeral=False)
    yield "dm", lambda: slack.dm(person, QUESTION)
    yield "catch-up", lambda: slack.dm(person, "ダイジェスト 2日間")
    yield "own schedule", lambda: slack.dm(person, "ダイジェスト 平日 9:00")
    yield "own digest", own_digest
    yield "own digests", lambda: slack.dm(person, "ダイジェスト 一覧")
    yield "home", lambda: slack.open_home(person)
    if world.people[person] != "outsider":
        yield "command", lambda: slack.command(here, person, QUESTION)
        yield "impressions", lambda: slack.command(here, person, "経費精算の印象")
    for id, room in world.rooms.items():
        yield f"now {id}", lambda id=id: slack.dm(person, f"いま <#{id}>")
        if id not in world.readable(person):
            around = {"job": "around", "channels": [id], "thread": room.messages[9]["ts"]}
            yield f"chart {id}", lambda around=around: forge(slack, here, person, "ask", around)
            yield f"preview {id}", lambda id=id: slack.dm(person, f"ダイジェスト <#{id}>")


async def replies(world, existing, readers, folder, judge):
    """What each path gives each reader, and what it sends to the judge if there is one."""
    seen = {reader: {} for reader in readers}
    async with FakeSlack() as slack:
        slack.now, slack.history_order, slack.page_size = lambda: NOW, world.history_order, 20
        build(world, existing, slack, folder)
        await live_through(world, existing, slack, folder)
        async with running(slack, folder / "data", **({"NAZE_LLM_URL": judge.url} if judge else {})) as server:
            with slack.withholding():
                for method, *arguments in world.missed:
                    await getattr(slack, method)(*arguments)
            for reader in readers:  # fill the caches, which the next changes must empty
                access = server.context.access
                await (access.of_channel if reader in world.rooms else access.of_person)(reader)
            for method, *arguments in world.heard:
                await getattr(slack, method)(*arguments)
            for reader in readers:
                for name, act in (channel_paths if reader in world.rooms else person_paths)(
                    world, slack, server, reader
                ):
                    before, judged = len(slack.posts), len(judge.cases) if judge else 0
                    await act()
                    await settled(server)
                    posts = [
                        (p.channel, p.visible_to, p.text, p.blocks, p.file, p.alt_text) for p in slack.posts[before:]
                    ]
                    seen[reader][name] = slack.homes[reader] if name == "home" else posts
                    if judge and judge.cases[judged:]:
                        seen[reader][f"{name}: prompts"] = judge.cases[judged:]
                for schedule in server.context.store.schedules.all():
                    if not schedule.is_personal:  # those stay, for the next reader not to see
                        server.context.store.schedules.stop(schedule.id)
    return seen


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_reply_is_the_same_without_what_its_readers_may_not_see(seed, tmp_path, judge):
    world = World(seed)
    judge.decide, judge = choosing(("領収書", ""), ("承認", "")), judge if seed % 2 else None
    readers = [list(world.people)[(seed + 1) % 5], world.joined[seed % 5]]
    whole = await replies(world, None, readers, tmp_path / "whole", judge)
    assert not judge or judge.cases

    for reader in readers:
        readable = world.readable(reader)
        reduced = await replies(world, readable, [reader], tmp_path / reader, judge)
        for path, reply in whole[reader].items():
            assert reply == reduced[reader][path] and "買収" not in str(reply), (reader, path)
            assert reply or (path == "own digest" and not world.channels_of(reader)), (reader, path)
        # Refusing everything would pass the above. A private channel without naze cannot be confirmed.
        confirmable = {id for id, room in world.rooms.items() if id in world.joined or not room.is_private}
        answered = {id for id in world.rooms if "参照できません" not in whole[reader][f"now {id}"][0][2]}
        assert answered == readable & confirmable
        if reader in world.people:
            assert {node["channel_id"] for node in walk(whole[reader]["home"]) if "channel_id" in node} == {
                id for id in answered if world.rooms[id].quotable()
            }
            for path in ("catch-up", "own digest"):
                named = set(re.findall(r"CROOM\d", str(whole[reader][path])))  # in mentions and in links
                assert named <= world.channels_of(reader) and bool(named) == bool(world.channels_of(reader))

"""python -m benchmarks.digests EXPORT: does a digest find a planted subject, and keep quiet about shuffled days?"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from zoneinfo import ZoneInfo

from engine.digest.digest import digest_of
from engine.period import Period, day_of
from engine.sources.importing import Importer
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.conversation import Utterance

ZONE = ZoneInfo("Asia/Tokyo")
TRIALS, CHANNELS = 20, 6
SUBJECTS = ("社員旅行", "加湿器", "確定申告", "Terraform", "駐輪場")
REMARKS = (
    "{}のこと、誰か知ってますか",
    "{}は来週までに決めたいです",
    "{}、ちょうど気になってました",
    "うちも{}でちょっと困ってます",
    "{}の資料を置いておきました",
    "{}の件、ありがとうございます",
)


def main() -> None:
    draw = random.Random(0)
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        Importer(store, store.documents, ZONE).bring_in(Path(sys.argv[1]))
        timelines = [store.read.timeline(OPERATOR, o.channel, replies=True) for o in store.read.channels(OPERATOR)]
        talks = [[u for u in timeline.utterances if not u.is_bot] for timeline in timelines]
        tally: Counter[str] = Counter()
        for number, talk in enumerate(sorted(talks, key=len)[-CHANNELS:]):
            days = sorted({day_of(float(utterance.ts), ZONE) for utterance in talk})[7:]
            for trial in range(TRIALS):
                period = Period.of_days(day := draw.choice(days), day, ZONE)
                times = draw.sample([utterance.ts for utterance in talk], len(talk))
                shuffled = [Message(ts, u.text, u.speaker) for ts, u in zip(times, talk, strict=True)]
                tally["silent"] += not _terms(store, f"S{number}-{trial}", shuffled, period)
                subject = SUBJECTS[trial % len(SUBJECTS)]
                planted = _planted(talk, subject, period, draw, is_scattered=trial % 2 == 1)
                tally["named"] += subject in _terms(store, f"P{number}-{trial}", planted, period)
    print(f"Shuffled days: {tally['silent']} of {TRIALS * CHANNELS} digests mark nothing new or rising")
    print(f"A subject planted in {len(REMARKS)} messages: {tally['named']} of {TRIALS * CHANNELS} digests name it")


def _planted(
    talk: list[Utterance], subject: str, day: Period, draw: random.Random, *, is_scattered: bool
) -> list[Message]:
    start = draw.uniform(day.start, day.end - 3600)
    times = sorted(draw.uniform(*day) if is_scattered else start + 90 * at for at in range(len(REMARKS)))
    remarks = [Message(f"{t:.6f}", REMARKS[at].format(subject), f"U{at % 3}") for at, t in enumerate(times)]
    return [Message(u.ts, u.text, u.speaker, u.thread) for u in talk] + remarks


def _terms(store: Store, channel: str, messages: list[Message], period: Period) -> list[str]:
    store.messages.put(channel, [message for message in messages if float(message.ts) < period.end])
    stories = digest_of(store, OPERATOR, [channel], period, ZONE).stories
    return [term for story in stories if story.movement in ("new", "rising") for term in story.terms.values()]


if __name__ == "__main__":
    main()

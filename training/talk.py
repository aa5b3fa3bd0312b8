"""Fit the models that read a team's talk: shifts, titles, outcomes, stories and news."""

from pathlib import Path

from training import digest, outcomes, subjects, titles, topics
from training.cross_validation import folder_in
from training.data import write_records

_FOLDS = 5


class LabelledTalk:
    def __init__(self, data: Path, work: Path) -> None:
        self._chats, self._discussions = list(subjects.chats(data)), list(subjects.discussions(work))
        self._weeks, self._news, self._work = list(subjects.weeks(work)), list(digest.news_examples(work)), work

    def fit(self, out: Path, without: str = "") -> None:
        """`without` names a workspace to leave out."""
        conversations = [one for one in (*self._chats, *self._discussions) if one.workspace != without]
        _fit(conversations, [week for week in self._weeks if week.workspace != without], self._work, out)
        digest.train_news([own for own in self._news if own.workspace != without], out)

    def fit_folds(self, work: Path) -> None:
        """Each leaves out a fifth of the chats, and its folder gets the scored ones among those."""
        for fold in range(_FOLDS):
            known = [chat for at, chat in enumerate(self._chats) if at % _FOLDS != fold]
            _fit(known + self._discussions, self._weeks, work, folder := folder_in(work, f"fold-{fold}"))
            write_records(folder / "topics.jsonl", [chat.record for chat in self._chats[fold::_FOLDS] if chat.record])


def _fit(conversations: list[subjects.Segmented], weeks: list[subjects.Week], work: Path, out: Path) -> None:
    joining = digest.train(weeks, out)
    told = [subject for one in conversations for subject in one.subjects]
    told += [subject for week in weeks for subject in week.subjects(joining)]
    topics.train(list(map(topics.example_of, conversations)), out)
    titles.train(titles.examples_of(told, work), out)
    outcomes.train(told, work, out)

"""python -m training DATA [STEP...]: refit naze's models from the data folder. Every step is seeded."""

import argparse
from functools import cached_property
from pathlib import Path

from engine.models import SHIPPED, reload_models
from evaluation.data import WORKSPACES
from training import acts, answers, cross_validation, impressions, requests, saliency, words
from training.answers import AnswerExample
from training.talk import LabelledTalk
from training.why import fitting, kinds
from training.why.ablation import print_ablation
from training.why.examples import Example, examples_of
from training.why.questions import labelled_questions
from training.why.stores import fill_stores


class Steps:
    """In order: each model uses those before it."""

    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work

    def words(self) -> None:
        words.train(self._data, SHIPPED)

    def saliency(self) -> None:
        saliency.train(self._data, SHIPPED)

    def acts(self) -> None:
        fill_stores(self._data, self._work)
        acts.train(self._work, SHIPPED)

    def topics(self) -> None:
        self._talk.fit(SHIPPED)

    def kinds(self) -> None:
        kinds.train(self._data, SHIPPED)

    def why(self) -> None:
        fitting.fit(self._examples, SHIPPED)

    def sides(self) -> None:
        fill_stores(self._data, self._work)
        impressions.train(self._work, SHIPPED)

    def answers(self) -> None:
        answers.train(self._answer_examples, SHIPPED)

    def requests(self) -> None:
        requests.train(SHIPPED)

    def topic_folds(self) -> None:
        self._talk.fit_folds(self._work)

    def why_folds(self) -> None:
        cross_validation.fit_why_folds(self._examples, self._work)

    def digest_fold(self) -> None:
        for workspace in WORKSPACES:
            self._talk.fit(cross_validation.folder_in(self._work, f"without-{workspace}"), without=workspace)

    def answers_fold(self) -> None:
        known = [example for example in self._answer_examples if example.workspace != "dd2030"]
        answers.train(known, cross_validation.folder_in(self._work, "without-dd2030"))

    def ablation(self) -> None:
        print_ablation(self._examples)

    @cached_property
    def _talk(self) -> LabelledTalk:
        fill_stores(self._data, self._work)
        return LabelledTalk(self._data, self._work)

    @cached_property
    def _examples(self) -> list[Example]:
        fill_stores(self._data, self._work)
        return examples_of(labelled_questions(), self._data, self._work)

    @cached_property
    def _answer_examples(self) -> list[AnswerExample]:
        fill_stores(self._data, self._work)
        return list(answers.examples_of(self._work))


def main() -> None:
    known = [name for name in vars(Steps) if not name.startswith("_")]
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/, flow/, more/ and slack/")
    parser.add_argument("steps", nargs="*", default=known[:9], help=f"of {', '.join(known)}; the first nine by default")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for stores and the folds' models")
    options = parser.parse_args()
    if unknown := set(options.steps) - set(known):
        parser.error(f"{min(unknown)} is not a step")
    options.work.mkdir(parents=True, exist_ok=True)
    steps = Steps(options.data, options.work)
    for name in sorted(options.steps, key=known.index):
        print(f"\n## {name}\n", flush=True)
        getattr(steps, name)()
        reload_models()


if __name__ == "__main__":
    main()

import json

import numpy as np
import pytest

from engine.answer import ranker as answering
from engine.digest import news
from engine.digest import storylines as digest
from engine.discussions import acts, outcomes, titles
from engine.flow import shifts
from engine.impressions import polarity, sentence_kinds
from engine.models import SHIPPED
from engine.saliency import model as saliency
from engine.why import ranker as ranking
from training import probes


@pytest.mark.parametrize(
    ("weights", "probe"),
    [
        (saliency.WEIGHTS, probes.saliency_probe),
        (acts.WEIGHTS, probes.acts_probe),
        (digest.WEIGHTS, probes.digest_probe),
        (news.WEIGHTS, probes.news_probe),
        (shifts.WEIGHTS, probes.topics_probe),
        (titles.WEIGHTS, probes.titles_probe),
        (outcomes.WEIGHTS, probes.outcomes_probe),
        (sentence_kinds.WEIGHTS, probes.kinds_probe),
        (ranking.WEIGHTS, probes.why_probe),
        (polarity.WEIGHTS, probes.sides_probe),
        (answering.WEIGHTS, probes.answer_probe),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_shipped_weights_were_fitted_with_todays_features(weights, probe):
    advice = f"The features of {weights.name} have changed. Raise their version, and refit it."
    np.testing.assert_allclose(probe(), weights.read()["probe"], rtol=1e-3, atol=1e-4, err_msg=advice)


def flow_with(naze, monkeypatch, folder, changes, **options):
    folder.mkdir()
    (folder / "saliency.json").write_text(json.dumps(json.loads((SHIPPED / "saliency.json").read_bytes()) | changes))
    monkeypatch.setenv("NAZE_MODELS", str(folder))
    return naze("flow", "--channel", "dev", "--json", **options)


def test_other_weights_are_used_while_they_are_named(naze, demo_store, monkeypatch, tmp_path):
    def highest(result):
        return max(max(entry.values(), default=0) for entry in json.loads(result.stdout)["saliency"])

    assert highest(flow_with(naze, monkeypatch, tmp_path / "models", {"bias": -30})) == 0
    monkeypatch.delenv("NAZE_MODELS")
    assert highest(naze("flow", "--channel", "dev", "--json")) > 0.1


@pytest.mark.parametrize("version", ["analyser_version", "feature_version"])
def test_weights_for_another_version_are_refused_by_name(naze, demo_store, monkeypatch, tmp_path, version):
    result = flow_with(naze, monkeypatch, tmp_path / "models", {version: 0}, fails=True)
    assert "saliency.json was fitted for another version" in result.said

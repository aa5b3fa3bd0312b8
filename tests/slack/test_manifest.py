import json
import os
from pathlib import Path

import jsonschema
import pytest
import yaml

from bot.slack.api import SCOPES
from tests.fake_slack.workspace import MANIFEST_SCOPES

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "deploy/manifest.yaml").read_text(encoding="utf-8"))


def test_the_manifest_the_doctor_and_the_fake_agree_on_scopes():
    assert set(MANIFEST["oauth_config"]["scopes"]["bot"]) == SCOPES == set(MANIFEST_SCOPES)


def test_the_manifest_passes_slacks_schema():
    if not (schema := os.environ.get("NAZE_TEST_MANIFEST_SCHEMA")):
        pytest.skip("set NAZE_TEST_MANIFEST_SCHEMA to the absolute path of Slack's manifest.schema.1.0.0.json")
    jsonschema.validate(MANIFEST, json.loads(Path(schema).read_text(encoding="utf-8")))

"""Settings, from the environment or a .env file in the current folder."""

import io
import os
import re
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, HttpUrl, SecretStr, ValidationError

from engine.errors import NazeError
from engine.sources.decoding import read_lines

_WIKIMEDIA = re.compile(
    r"(^|\.)(wik(i(pedia|media|books|data|news|quote|source|versity|voyage)|tionary)|mediawiki)\.org$"
)
_CONTACT = re.compile(r"\S@\S+\.\S|https?://\S")
LLM_JOBS = ("why", "answer", "impressions", "flow", "digest", "requests")


def _names(value: str) -> frozenset[str]:
    return frozenset(name.lstrip("#＃") for name in value.replace(",", " ").replace("、", " ").split())


def _jobs(value: str) -> frozenset[str]:
    names = _names(value.lower())
    return names - {"all"} | frozenset(LLM_JOBS) if "all" in names else names


_Path = Annotated[Path, BeforeValidator(os.path.expanduser)]  # Path.expanduser raises for an unknown user


class Settings(BaseModel, frozen=True):
    data: _Path = Field(default_factory=lambda: user_data_path("naze"), alias="NAZE_DATA")
    zone: ZoneInfo = Field(default=ZoneInfo("Asia/Tokyo"), alias="NAZE_TIMEZONE")
    vocabulary: _Path | None = Field(default=None, alias="NAZE_VOCABULARY")
    models: _Path | None = Field(default=None, alias="NAZE_MODELS")
    retention_days: int | None = Field(default=None, gt=0, alias="NAZE_RETENTION_DAYS")
    excluded: Annotated[frozenset[str], BeforeValidator(_names)] = Field(
        default=frozenset(), alias="NAZE_EXCLUDE_CHANNELS"
    )
    bot_token: SecretStr | None = Field(default=None, alias="SLACK_BOT_TOKEN")
    app_token: SecretStr | None = Field(default=None, alias="SLACK_APP_TOKEN")
    signing_secret: SecretStr | None = Field(default=None, alias="SLACK_SIGNING_SECRET")
    slack_api_url: HttpUrl = Field(default=HttpUrl("https://slack.com/api/"), alias="NAZE_SLACK_API_URL")
    searxng_url: HttpUrl | None = Field(default=None, alias="NAZE_SEARXNG_URL")
    mediawiki_url: HttpUrl = Field(default=HttpUrl("https://ja.wikipedia.org/w/api.php"), alias="NAZE_MEDIAWIKI_URL")
    web: Annotated[frozenset[str], BeforeValidator(lambda value: _names(value.lower()))] = Field(
        default=frozenset(), alias="NAZE_WEB"
    )
    web_contact: str = Field(default="", pattern=r"^[ -~]*$", alias="NAZE_WEB_CONTACT")
    llm_url: HttpUrl | None = Field(default=None, alias="NAZE_LLM_URL")
    llm_model: str = Field(default="", alias="NAZE_LLM_MODEL")
    llm_key: SecretStr = Field(default=SecretStr(""), alias="NAZE_LLM_KEY")
    llm_seconds: float = Field(default=30, gt=0, le=600, alias="NAZE_LLM_SECONDS")
    llm_for: Annotated[frozenset[str], BeforeValidator(_jobs)] = Field(default=frozenset({"why"}), alias="NAZE_LLM_FOR")
    opensearch_url: HttpUrl | None = Field(default=None, alias="NAZE_OPENSEARCH_URL")
    opensearch_index: str = Field(default="naze", pattern=r"^[a-z0-9][-_a-z0-9]*$", alias="NAZE_OPENSEARCH_INDEX")


def _read_dotenv(file: Path) -> dict[str, str | None]:
    text = read_lines(file)
    for binding in parse_stream(io.StringIO(text)):
        if binding.error:  # dotenv would pass over it, and it may be the line that excludes a channel
            raise NazeError(f"{file}, line {binding.original.line}: write it as NAME=value, and close any quotes.")
    return dotenv_values(stream=io.StringIO(text))


def load_settings() -> Settings:
    """The environment wins over .env, and an empty value counts as unset."""
    from_file = _read_dotenv(file) if (file := Path(".env")).is_file() else {}
    given = ((name, (value or "").strip()) for source in (from_file, os.environ) for name, value in source.items())
    values = {name: value for name, value in given if value}
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise NazeError(f"The setting {first['loc'][0]} is wrong: {first['msg']}.") from error
    if not re.fullmatch("[!-~]*", key := settings.llm_key.get_secret_value()):
        raise NazeError("NAZE_LLM_KEY holds a space or a character outside ASCII. Paste it again.")
    if key and settings.llm_url and settings.llm_url.username:
        raise NazeError("Give the LLM's credentials in NAZE_LLM_KEY or in NAZE_LLM_URL, not in both.")
    if (unknown := settings.llm_for - set(LLM_JOBS)) or not settings.llm_for:
        named = min(unknown, default="no job")
        raise NazeError(f"NAZE_LLM_FOR names {named}. It takes all, or any of {', '.join(LLM_JOBS)}.")
    if unknown := settings.web - {"mediawiki", "searxng"}:
        raise NazeError(f"NAZE_WEB names {min(unknown)}. It takes mediawiki, searxng or both.")
    if "searxng" in settings.web and not settings.searxng_url:
        raise NazeError("NAZE_WEB names searxng, so set NAZE_SEARXNG_URL to its address.")
    is_wikimedia = "mediawiki" in settings.web and _WIKIMEDIA.search(settings.mediawiki_url.host or "")
    if is_wikimedia and not _CONTACT.search(settings.web_contact):
        raise NazeError(
            "NAZE_WEB names mediawiki, so set NAZE_WEB_CONTACT to an email address or a URL where Wikimedia can reach "
            "you. Without one it allows 10 requests a minute, which is too few for one question."
        )
    return settings

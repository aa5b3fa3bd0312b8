"""The team's vocabulary file, in TOML."""

import tomllib
from pathlib import Path

from engine.errors import NazeError
from engine.sources.decoding import read_lines
from engine.text.vocabulary import Vocabulary

_EXAMPLES = {
    "compounds": '["秘密の質問"]',
    "synonyms": '[["在宅勤務", "リモートワーク"]]',
    "stop_words": '["弊社"]',
}


def read_vocabulary(path: Path) -> Vocabulary:
    try:
        entries = tomllib.loads(read_lines(path))
    except tomllib.TOMLDecodeError as error:
        raise NazeError(f"{path} is not valid TOML: {error}.") from error
    for name, value in entries.items():
        if name not in _EXAMPLES:
            raise NazeError(f'{path}: "{name}" is unknown. The lists are {", ".join(_EXAMPLES)}.')
        lists = value if name == "synonyms" and isinstance(value, list) else [value]
        if not all(isinstance(words, list) and all(isinstance(w, str) and w.strip() for w in words) for words in lists):
            raise NazeError(f"{path}: write {name} like this: {name} = {_EXAMPLES[name]}")
    return Vocabulary(**entries)

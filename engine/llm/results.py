"""A job's result type, as a schema, as words in the prompt, and as the check on a reply.

A result is a pydantic model made of `Number`, `Numbers`, `Span`, `Name`, literals, flags, lists and other such models.
Nothing else that a model writes is kept, so an instruction hidden in the talk can at worst pick a wrong quote.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, StrictInt, ValidationError, ValidationInfo
from pydantic_core import CoreSchema, core_schema

from engine.llm import LLMFailed
from engine.llm.prompt import Item
from engine.text.analysis import words_of
from engine.text.negation import may_be_denied
from engine.text.secrets import masked
from engine.text.words import NOUNS, spell

Result = TypeVar("Result", bound=BaseModel)
_Schema = dict[str, Any]
_END_OF_THOUGHTS = re.compile("</(?:think|thinking|thought|reasoning)>")


def verbatim(span: str, text: str) -> str:
    """The span if it is whole words of the text, else "". Cut before a negation, it would say the opposite.

    >>> verbatim("上司が承認する", "上司が承認するので遅い"), verbatim("上司が承認する", "上司が承認するのではない")
    ('上司が承認する', '')
    """
    if not (span := span.strip()) or span not in text or re.search("[@`]|://", span):
        return ""
    before, words = text.partition(span)[0], words_of(text)
    start, end = (len(spell(words_of(part))) for part in (before + span[:1], before + span))  # as normalised
    edges = [0, *accumulate(len(word.surface) for word in words)]
    if start - 1 not in edges or end not in edges:
        return ""
    return "" if may_be_denied(words, edges.index(end)) else span.strip("、。 ")


def verbatim_name(span: str, text: str) -> str:
    """As `verbatim`, for a title. A noun phrase claims nothing, so what its sentence goes on to deny does not matter.

    >>> verbatim_name("複合機のトナー", "複合機のトナーが届かない"), verbatim_name("トナーが届か", "トナーが届かない")
    ('複合機のトナー', '')
    """
    if not (span := span.strip()) or span not in text:
        return ""
    is_noun = any(word.pos in NOUNS for word in words_of(span)[-1:])
    return verbatim(span, text) or (verbatim(span, text[: text.index(span) + len(span) + 2]) if is_noun else "")


@dataclass
class _Shown:
    """What a reply is checked against, and a tally of its numbers."""

    question: str
    items: Sequence[Item]
    known: int = 0
    unknown: int = 0


def _keys(numbers: list[int], info: ValidationInfo[_Shown]) -> list[int]:
    shown = info.context
    keys = [shown.items[number - 1].key for number in numbers if 1 <= number <= len(shown.items)]
    shown.known += len(keys)
    shown.unknown += len(numbers) - len(keys)
    return list(dict.fromkeys(keys))


def _key(number: int | None, info: ValidationInfo[_Shown]) -> int | None:
    return next(iter(_keys([number], info)), None) if number else None


def _span(span: str, info: ValidationInfo[_Shown]) -> str:
    texts = [info.context.question, *(item.text for item in info.context.items)]
    return span.strip() if any(verbatim(span, text) for text in texts) else ""


def _name(span: str, info: ValidationInfo[_Shown]) -> str:
    return next(filter(None, (verbatim_name(span, item.text) for item in info.context.items)), "")


# The model writes the numbers that it was shown, and the job gets its items' keys.
Number = Annotated[StrictInt | None, AfterValidator(_key)]
Numbers = Annotated[list[StrictInt], BeforeValidator(lambda value: value or []), AfterValidator(_keys)]
# A part of the question or of some item, else "". Call `verbatim` to tie it to one of them.
Span = Annotated[str, BeforeValidator(lambda value: value or ""), AfterValidator(_span)]
# The same, for a title. Call `verbatim_name` to tie it to one item.
Name = Annotated[str, BeforeValidator(lambda value: value or ""), AfterValidator(_name)]


@dataclass(frozen=True)
class AtMost:
    """Bounds a list or a span. Not every server enforces bounds, so a longer list is cut and a longer span dropped."""

    most: int

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self._bounded, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: Any) -> _Schema:
        node: _Schema = handler(schema)
        return node | {"maxLength" if node["type"] == "string" else "maxItems": self.most}

    def _bounded(self, value: Any) -> Any:
        return "" if isinstance(value, str) and len(value) > self.most else value[: self.most]


@dataclass(frozen=True)
class Task(Generic[Result]):
    """What a job asks. The descriptions of its result's fields are a part of the instructions."""

    instructions: str
    result: type[Result]

    def wording(self) -> str:
        """Some servers ignore the schema, so the prompt shows its shape too."""
        schema = self._inlined()
        return "\n".join(
            [
                self.instructions,
                "",
                f"Reply only with one line of JSON in this shape: {_shape(schema)}",
                *_notes(schema),
            ]
        )

    def schema(self, items: int, *, is_bounded: bool) -> _Schema:
        """Objects are closed, with every key required, as OpenAI's strict mode asks. Bounds stop rambling."""

        def strict(node: _Schema) -> _Schema:
            own: _Schema = {key: node[key] for key in ("type", "enum") if key in node}
            bounds: _Schema = {key: node[key] for key in ("maxItems", "maxLength") if key in node}
            if "anyOf" in node:
                own["anyOf"] = list(map(strict, node["anyOf"]))
            elif node["type"] == "object":
                parts = {name: strict(part) for name, part in node["properties"].items()}
                own |= {"properties": parts, "required": list(parts), "additionalProperties": False}
            elif node["type"] == "array":
                own["items"] = strict(node["items"])
                if items and node["items"].get("type") == "integer":
                    bounds["maxItems"] = min(items, bounds.get("maxItems", items))
            elif node["type"] == "integer" and items:
                bounds = {"minimum": 1, "maximum": items}
            return own | bounds if is_bounded else own

        return strict(self._inlined())

    def read(self, reply: str, question: str, items: Sequence[Item]) -> Result:
        """A server that does not enforce the schema passes on the model's thoughts, or a code fence."""
        reply, shown = _END_OF_THOUGHTS.split(reply)[-1], _Shown(masked(question), items)
        try:
            result = self.result.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1], context=shown)
        except ValidationError:
            raise LLMFailed("The LLM's reply was not the JSON that naze asked for.") from None
        if shown.unknown and shown.unknown >= shown.known:
            raise LLMFailed("The LLM chose numbers that it was not shown.")
        return result

    def _inlined(self) -> _Schema:
        """Not every server follows a `$ref`."""
        whole = self.result.model_json_schema()

        def inline(node: Any) -> Any:
            if isinstance(node, dict):
                target = whole["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else {}
                return {key: inline(value) for key, value in (target | node).items() if key[0] != "$"}
            return list(map(inline, node)) if isinstance(node, list) else node

        inlined: _Schema = inline(whole)
        return inlined


def _shape(node: _Schema) -> str:
    if "anyOf" in node or "enum" in node:
        return " | ".join(map(_shape, node["anyOf"]) if "anyOf" in node else map(json.dumps, node["enum"]))
    if node["type"] == "object":
        return "{" + ", ".join(f'"{name}": {_shape(part)}' for name, part in node["properties"].items()) + "}"
    return f"[{_shape(node['items'])}, ...]" if node["type"] == "array" else str(node["type"])


def _notes(node: _Schema, indent: str = "") -> Iterator[str]:
    for name, part in node.get("properties", {}).items():
        if "description" in part:
            yield f"{indent}- {name}: {part['description']}"
        for inner in part.get("anyOf", [part]):
            yield from _notes(inner.get("items", inner), indent + "  ")

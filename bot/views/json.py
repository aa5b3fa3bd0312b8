"""The JSON shapes of the command line. Programs rely on them: keys may be added, never changed."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bot.views.formatting import Formatter, apart_from_files
from engine.period import ALWAYS, day_of
from engine.text.conversation import Said

if TYPE_CHECKING:
    from bot.requests.types import Command
    from engine.charts.graph import Graph
    from engine.digest.digest import Digest
    from engine.flow.flow import Flow
    from engine.impressions.opinions import Impressions, Opinion
    from engine.search.leads import Lead
    from engine.text.conversation import Quote
    from engine.why.answer import Answer

Json = dict[str, Any]
_SALIENT_TERMS = 30  # for each utterance


def said_json(said: Said, formatter: Formatter) -> Json:
    utterance, (words, files) = said.utterance, apart_from_files(said)
    return {
        "text": formatter.quote(words or said.text, utterance),
        "document": utterance.document,
        "url": utterance.url or None,
        "source": formatter.source(utterance),
        "links": list(dict.fromkeys(link.url for link in formatter.links(said))),
        "files": files,
    }


def _quote_json(quote: "Quote", formatter: Formatter) -> Json:
    return said_json(quote.said, formatter) | {"context": quote.context and said_json(quote.context, formatter)}


def _lead_json(lead: "Lead", formatter: Formatter) -> Json:
    best, *also = (_quote_json(quote, formatter) for quote in lead.quotes)
    return best | {"discussion": formatter.discussion(lead) or None, "also": also}


def answer_json(answer: "Answer", formatter: Formatter) -> Json:
    reasons = [
        {
            "label": r.label,
            "score": round(r.score, 4),
            "count": r.voices,
            "quotes": [_quote_json(q, formatter) for q in r.quotes],
        }
        for r in answer.reasons
    ]
    return {
        "object": answer.question.object,
        "impression": answer.question.impression,
        "reasons": reasons,
        "counter": answer.counter and _quote_json(answer.counter, formatter),
        "came_up": answer.came_up,
        "mentions": [_lead_json(lead, formatter) for lead in answer.leads],
        "impressions": _opinions_json(answer.opinions, formatter),
        "unavailable": answer.unavailable,
        "judge": "failed" if answer.judge_fault else "used" if answer.is_judged else None,
    }


def impressions_json(name: str, found: "Impressions", unavailable: list[str], formatter: Formatter) -> Json:
    return {
        "object": name,
        "impressions": _opinions_json(found.opinions, formatter),
        "people": {"praise": found.praising, "complaint": found.complaining},
        "came_up": found.came_up,
        "unavailable": unavailable,
        "judge": "failed" if found.judge_fault else "used" if found.is_judged else None,
    }


def _opinions_json(opinions: "list[Opinion]", formatter: Formatter) -> list[Json]:
    """A group's further quotes follow it, each as one voice with no label."""
    return [
        {
            "label": "" if at else opinion.label,
            "count": 1 if at else opinion.voices,
            "side": "praise" if opinion.is_praise else "complaint",
            "quote": _quote_json(quote, formatter),
        }
        for opinion in opinions
        for at, quote in enumerate((opinion.quote, *opinion.further))
    ]


def reply_json(job: str, asked: "Command", command: "Command", formatter: Formatter, names: Mapping[str, str]) -> Json:
    """`asked` is the command as it was typed, and `command` the same with its default channels and period."""
    from bot.views.recurrence import recurrence_text  # it loads the grammar of times, which no other JSON needs

    period, recurrence = getattr(command, "period", ALWAYS), getattr(command, "recurrence", None)
    since, until = (
        day_of(min(moment, formatter.now), formatter.zone).isoformat() if period != ALWAYS else None
        for moment in (period.start, period.end - 1e-3)
    )
    minute = recurrence.minute if recurrence else getattr(command, "minute", None)
    return {
        "job": job,
        "subject": getattr(command, "object", None) or " ".join(getattr(command, "terms", ())) or None,
        "channels": [names.get(channel, channel) for channel in getattr(asked, "channels", ())],
        "since": since,
        "until": until,
        "time": None if minute is None else f"{minute // 60:02d}:{minute % 60:02d}",
        "schedule": recurrence and recurrence_text(recurrence),
        "quotes": [_quote_json(quote, formatter) for quote in formatter.shown],
    }


def flow_json(flow: "Flow", graph: "Graph", formatter: Formatter) -> Json:
    return {
        "id": flow.conversation.id,
        "topics": [
            {"start": segment.start, "topic": segment.topic, "title": segment.title, "terms": segment.terms}
            for segment in flow.segments
        ],
        "covered": flow.covered,
        "moments": [
            {"part": moment.part, "at": moment.at, "status": moment.status}
            | said_json(moment.said, formatter)
            | {"context": moment.context and said_json(moment.context, formatter)}
            for moment in flow.moments
        ],
        "judge": "failed" if flow.judge_fault else "used" if flow.is_judged else None,
        "plotted": [line.words[0] if line.numeral else line.name for line in graph.lines],
        "saliency": [
            {term: round(chance, 4) for term, chance in entry.items()}
            for entry in flow.saliency.by_utterance(_SALIENT_TERMS)
        ],
    }


def digest_json(digest: "Digest", formatter: Formatter) -> Json:
    topics: dict[str, list[Json]] = {"new": [], "rising": [], "continuing": [], "fading": []}
    for rank, story in enumerate(digest.stories, 1):
        counts = {
            "messages": len(story.messages),
            "people": story.people,
            "earlier": story.earlier,
            "channels": story.channels,
        }
        quotes = {
            "beginning": said_json(story.beginning, formatter),
            "latest": said_json(story.outcome.said, formatter),
        }
        topics[story.movement].append(
            {"rank": rank, "title": story.title, "status": story.outcome.status, "terms": list(story.terms.values())}
            | counts
            | quotes
            | {"has_outcome": story.has_outcome}
        )
    return topics | {"news": [said_json(said, formatter) for said in digest.news], "judge": digest.judge}

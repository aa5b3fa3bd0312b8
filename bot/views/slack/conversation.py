"""Replies to other questions, to follow-ups, and to remarks that ask nothing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.requests.anaphora import AboutSomething
from bot.requests.follow_ups import subject_of
from bot.requests.types import ImpressionsCommand, QuestionCommand, Remark, ScopedCommand, SearchCommand
from bot.views.formatting import Formatter
from bot.views.slack.blocks import ASK_ACTION, Block, Reply, buttons, line, note, rich, text, text_reply
from bot.views.slack.quotes import lead_block, quote_block
from bot.views.slack.why import opening_block
from engine.answer.answer_types import Sought
from engine.answer.lookup import Answer
from engine.period import ALWAYS
from engine.search.leads import Found
from engine.text.clipping import clip
from engine.text.conversation import Said, Utterance


class Excerpt(NamedTuple):
    talk: list[Utterance]
    quoted: str  # the ts of the message that it surrounds


def answer_reply(answer: Answer, command: SearchCommand, formatter: Formatter) -> Reply:
    return with_chooser(_answered(answer, command, formatter), answer.is_judged, answer.judge_fault)


def with_chooser(reply: Reply, is_judged: bool, judge_fault: str) -> Reply:
    """With a note if an LLM chose the quotes, or failed to."""
    if judge_fault:
        return replace(reply, judge="failed").followed_by(
            note("LLM から使える応答がなかったため、LLM なしで答えました。")
        )
    if is_judged:
        return replace(reply, judge="used").followed_by(note("このワークスペースで設定された LLM を使って探しました。"))
    return reply


def _answered(answer: Answer, command: SearchCommand, formatter: Formatter) -> Reply:
    found, sought = answer.found, f"「{clip(command.words, 60)}」"
    if not found.matches or command.author:
        return search_reply(found, command, formatter)
    if answer.is_history:
        headline = f"{sought}に関係しそうな発言を、古い順に並べました。"
        quotes = (match.lead.quote for match in found.matches)
        steps = (quote_block(formatter, *one, lead=formatter.day(one.said.utterance.time or 0)) for one in quotes)
        return Reply(headline, [opening_block(headline, command, formatter), *map(rich, steps)])
    if answer.claims:
        first, *others = (quote.said.utterance for match in found.matches for quote in match.lead.quotes)
        as_of = f"（{formatter.day(first.time or 0)} 時点）" if command.sought is Sought.OUTCOME and first.ts else ""
        headline = f"{sought}については、{'最初の' if others else 'この'}引用が答えになりそうです{as_of}。"
        return replace(_matches(headline, found, command, formatter), claims=True)
    if answer.is_judged:
        return _matches(
            f"{sought}に答えている発言は見つかりませんでした。近い話題を挙げます。", found, command, formatter
        )
    if found.came_up and command.sought is not Sought.ANYTHING:
        return _matches(f"{sought}に関係しそうな発言です（答えかどうかは不確かです）。", found, command, formatter)
    return search_reply(found, command, formatter)


def search_reply(found: Found, command: SearchCommand, formatter: Formatter) -> Reply:
    sought = f"「{clip(command.words, 60)}」"
    whose = f"、{clip(formatter.text(command.author).removeprefix('@'), 20)}さんの" if command.author else ""
    if not found.matches:
        is_narrowed = command.channels or command.period != ALWAYS
        advice = "範囲を広げるか、別の言葉で" if is_narrowed else "別の言葉で"
        headline = f"{sought}についての{whose}発言は見つかりませんでした。{advice}聞いてみてください。"
        scope = note("naze が答えられるのは、チームの発言や資料に出てくることだけです。")
        return Reply(headline, [opening_block(headline, command, formatter), scope])
    if found.came_up:
        return _matches(f"{sought}に関係しそうな{whose}発言です。", found, command, formatter)
    headline = f"{sought}にぴったりの{whose}発言は見つかりませんでした。近い話題を挙げます。"
    return _matches(headline, found, command, formatter)


def no_opinions_reply(found: Found, command: ImpressionsCommand, formatter: Formatter) -> Reply:
    sought = f"「{clip(command.object, 60)}」について"
    if found.came_up and found.matches:
        headline = f"{sought}、はっきりした評価や不満は見つかりませんでした。関係しそうな発言を挙げます。"
    else:
        headline = f"{sought}の発言は見つかりませんでした。{'近い話題を挙げます。' if found.matches else ''}"
    return _matches(headline, found, command, formatter)


def further_reply(found: Found, asked: ScopedCommand, formatter: Formatter) -> Reply:
    sought = f"「{clip(subject_of(asked), 60)}」について"
    if not found.matches:
        headline = f"{sought}、ほかの発言は見つかりませんでした。"
    elif isinstance(asked, QuestionCommand):
        headline = f"{sought}、ほかに手がかりになりそうな発言です（理由かどうかは不確かです）。"
    else:
        headline = f"{sought}、ほかにはこんな発言があります。"
    return _matches(headline, found, asked, formatter)


def _matches(headline: str, found: Found, command: ScopedCommand, formatter: Formatter) -> Reply:
    blocks = [opening_block(headline, command, formatter)]
    discussions = formatter.discussions([match.lead for match in found.matches])
    for (lead, response), discussion in zip(found.matches, discussions, strict=True):
        blocks.append(lead_block(formatter, lead, discussion, response))
    return Reply(headline, blocks)


def detail_reply(excerpts: Sequence[Excerpt], formatter: Formatter) -> Reply:
    if not excerpts:
        return text_reply("引用した発言は、削除されたか、ここでは参照できなくなっています。")
    talks = (
        rich(
            line(text(f"#{talk[0].origin.name} {formatter.days_of(talk)}", "bold")),
            *(quote_block(formatter, Said(u, u.text), width=160, lead="▶" if u.ts == quoted else "") for u in talk),
        )
        for talk, quoted in excerpts
    )
    return text_reply("引用した発言（▶）の、前後のやり取りです。").followed_by(*talks)


def taken_from_talk(meant: Sequence[AboutSomething]) -> list[Block]:
    """The first was answered."""
    others = buttons(*((f"「{clip(other.object, 20)}」のこと", ASK_ACTION, other) for other in meant[1:]))
    advice = "違っていたら、下から選んでください。" if others else "違っていたら、対象を添えて聞いてください。"
    return [note(f"直前の会話から、「{meant[0].object}」のことだと受け取りました。{advice}"), *others]


def remark_reply(remark: Remark) -> Reply:
    match remark:
        case Remark.THANKS:
            return text_reply("お役に立てたならうれしいです。またいつでも聞いてください。")
        case Remark.GREETING:
            return text_reply(
                "声をかけてくださってありがとうございます。",
                text("先週何が決まった?", "code"),
                " や ",
                text("なぜ経費精算は面倒なの?", "code"),
                " のように聞いてもらえれば、チームの発言から探します。",
            )
        case Remark.ASSENT:
            return text_reply("はい。また何かあれば聞いてください。")
        case Remark.MISSED:
            return text_reply(
                "的外れですみません。",
                text("他には?", "code"),
                " で別の候補を出せます。"
                "発言に出てきそうな言葉や、#チャンネル名、「先週」などを添えて聞き直すと、見つかりやすくなります。",
            )
        case Remark.PRIVACY:
            return text_reply(
                "naze が読むのは、招待されたチャンネルの発言と、管理者が取り込んだ資料だけです。"
                "ほかの人との DM は読めず、naze との DM も保存しません。"
                "答えには、その答えを読む人全員がもともと読める発言だけを使います。"
                "外部の LLM に文章を送る設定かどうかは、naze のホームタブで確かめられます。"
            )
        case Remark.ERASURE:
            return text_reply(
                "Slack で削除した発言は、naze も引用しなくなります。まとめて消したいときは、管理者に ",
                text("naze forget --person 名前", "code"),
                " の実行を頼んでください。",
            )
        case Remark.NATURE:
            return text_reply(
                "naze は、招待されたチャンネルの発言や共有された資料から、関係するものを探して引用するボットです。"
                "文章を作り出すことはありません。できることは ",
                text("ヘルプ", "code"),
                " でどうぞ。",
            )
        case Remark.ERRAND:
            return text_reply(
                "すみません、それは naze にはできません。"
                "できるのは、チームの発言から答えや理由、評判を探すことと、"
                "スレッドや期間の話題をまとめることです。例は ",
                text("ヘルプ", "code"),
                " でどうぞ。",
            )
        case Remark.CHART:
            return text_reply(
                "横軸は会話の進み方です。線が高いところほど、その話題が話の中心になっています。"
                "色の帯はその話題が続いた区間で、上の札は発端・案・結論・TODO の発言の位置です。"
                "一覧のリンクから、各話題の始まりに飛べます。"
            )
        case Remark.NO_MORE:
            return text_reply(
                "この範囲でお伝えできる話題は以上です。",
                text("昨日だと?", "code"),
                " のように期間や #チャンネル名 で絞ると、ほかの話題も出てきます。"
                "気になる言葉を送ってもらえれば、その発言を探します。",
            )

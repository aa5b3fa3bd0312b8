import pytest

from bot.requests.serialization import button_value, read_button_value
from bot.requests.types import (
    FlowAroundCommand,
    FlowCommand,
    ImpressionsCommand,
    MoreQuotesCommand,
    NowCommand,
    ReasonGraphCommand,
    WhyCommand,
    ZoomCommand,
)
from engine.period import Period

QUESTION = {"object": "経費精算", "impression": "面倒"}
# As naze 0.1.0 wrote them. Such buttons are still in people's channels, so add rows and change none.
RELEASED = {
    '{"job":"why","object":"経費精算","impression":"面倒","web":true}': WhyCommand(**QUESTION, web=True),
    '{"job":"quotes","object":"経費精算","impression":"面倒","channels":["C3"],"period":[1776006000.0,1776610800.0]}': (
        MoreQuotesCommand(**QUESTION, channels=("C3",), period=Period(1776006000, 1776610800))
    ),
    '{"job":"graph","object":"経費精算","impression":"面倒"}': ReasonGraphCommand(**QUESTION),
    '{"job":"impressions","object":"経費精算"}': ImpressionsCommand(object="経費精算"),
    '{"job":"flow","channels":["C02"],"terms":["在庫","予算"]}': FlowCommand(channels=("C02",), terms=("在庫", "予算")),
    '{"job":"around","channels":["C02"],"thread":"1777021200.000265","terms":["在庫"]}': (
        FlowAroundCommand(channels=("C02",), thread="1777021200.000265", terms=("在庫",))
    ),
    '{"job":"zoom","object":"会場","channels":["C01"],"spans":[["1776214838.002800","1776216353.004300"]]}': (
        ZoomCommand(topic="会場", channels=("C01",), spans=(("1776214838.002800", "1776216353.004300"),))
    ),
    '{"job":"now","channels":["C01"],"thread":"1776214838.002800"}': (
        NowCommand(channels=("C01",), thread="1776214838.002800")
    ),
}


@pytest.mark.parametrize(("value", "command"), RELEASED.items(), ids=[type(c).__name__ for c in RELEASED.values()])
def test_a_released_button_is_read_and_written_as_it_was(value, command):
    read = read_button_value(value)
    assert read == command and isinstance(read.period, Period)
    assert button_value(command) == value


def test_a_released_button_may_hold_a_key_that_its_command_lacks():
    value = '{"job":"why","object":"経費精算","impression":"面倒","thread":"1776214838.002800"}'
    assert read_button_value(value) == WhyCommand(**QUESTION)


@pytest.mark.parametrize("job", ["home", "greet", "post_digest", "set_digest", "stop_digest", "help", ""])
def test_a_button_can_ask_for_nothing_else(job):
    assert read_button_value(f'{{"job":"{job}"}}') is None

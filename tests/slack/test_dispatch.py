from bot.requests import types
from bot.slack.handlers.dispatch import HANDLERS


def test_every_command_has_a_handler():
    kinds = [kind for kind in vars(types).values() if isinstance(kind, type) and issubclass(kind, types.Command)]
    assert set(HANDLERS) == {kind for kind in kinds if not kind.__subclasses__()}

"""naze doctor"""

import typer


def doctor() -> None:
    """Check the tokens, socket, scopes, replies, channels, store, digests and LLM, and say how to mend each fault."""
    import asyncio

    from bot.diagnostics.checks import check_everything
    from bot.settings import load_settings
    from bot.views.terminal import show

    results = asyncio.run(check_everything(load_settings()))
    show(*(f"{'ok   ' if result.is_fine else 'FAULT'} {result.message}" for result in results))
    raise typer.Exit(0 if all(result.is_fine for result in results) else 1)

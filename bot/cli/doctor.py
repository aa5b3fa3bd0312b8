"""naze doctor"""

import typer


def doctor() -> None:
    """Check the tokens, scopes, channels and store, and say how to mend each fault."""
    import asyncio

    from bot.diagnostics import check_everything
    from bot.settings import load_settings
    from bot.views.terminal import show

    findings = asyncio.run(check_everything(load_settings()))
    show(*(f"{'ok   ' if finding.is_fine else 'FAULT'} {finding.message}" for finding in findings))
    raise typer.Exit(0 if all(finding.is_fine for finding in findings) else 1)

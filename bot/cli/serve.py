"""naze serve"""

from typing import Annotated

import typer


def serve(
    http: Annotated[
        bool, typer.Option("--http", help="Take Slack's requests at /slack/events, in place of Socket Mode.")
    ] = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="For /healthz, and with --http for Slack.")
    ] = 3000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Run the Slack bot until it gets SIGTERM or Ctrl-C."""
    import asyncio
    import signal

    from bot.settings import load_settings
    from bot.slack.logs import start_logging
    from bot.slack.server import serving

    async def run() -> None:
        async with serving(load_settings(), host, port, over_http=http) as server:
            stop = asyncio.Event()
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
            await server.until(stop)

    start_logging()
    asyncio.run(run())

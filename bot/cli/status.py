"""naze status"""


def status() -> None:
    """Show what has been read, and the digests."""
    from bot.cli.session import open_session
    from bot.llm import sent_to_llm
    from bot.stores import document_stores
    from bot.views.schedules import schedule_text, trouble_text
    from bot.views.terminal import counted, show
    from engine.store.privacy.audience import OPERATOR

    with open_session() as session:
        store, formatter = session.store, session.formatter
        show(
            f"Store: {store.database.path} ({store.database.path.stat().st_size / 2**20:,.1f} MiB)",
            "\nChannels:",
        )
        channels = store.inventory.channels(OPERATOR)
        for held in channels:
            span = f", {formatter.day(held.first)} to {formatter.day(held.last)}" if held.first and held.last else ""
            state = "history read" if held.is_complete else "still reading history"
            state = "imported" if not held.is_member else "archived" if held.is_archived else state
            withheld = f"; {held.withheld:,} for the terminal only" if held.withheld else ""
            show(f"  #{held.name} ({held.channel}): {counted(held.messages, 'message')}{span}; {state}{withheld}")
            if held.is_archived_unseen and held.withheld == held.messages:
                show(
                    "    It was archived while naze was not listening, so some of its messages may have been deleted. "
                    "To quote it in Slack, export it from Slack and run: naze import --share EXPORT"
                )
            if held.unsorted_forwards:
                show(
                    f"    An earlier naze could not tell a forward from a link's preview in "
                    f"{counted(held.unsorted_forwards, 'message')}. Slack gets them back once `naze serve` has read "
                    "them, or you import their export again."
                )
        if not channels:
            show("  none. Invite naze to a channel, or run: naze import EXPORT.zip")
        names = {origin.channel: origin.name for origin in store.read.channels(OPERATOR)}
        last_running = float(store.facts.get("heard_until") or 0)
        digests = [
            f"{schedule_text(schedule, names, formatter)}. {trouble_text(schedule, last_running, formatter)}".strip()
            for schedule in store.schedules.all()
        ]
        show(
            "\nDigests:",
            *(f"  {line}" for line in digests or ["none. In a channel, type: /naze ダイジェスト 平日 9:00"]),
        )
        if forgotten := store.inventory.forgotten():
            show("\nForgotten:", *(f"  {name}" for name in forgotten))
        imports = [
            f"{file}: a Slack export{', shared with Slack' if is_shared else ''}"
            for file, is_shared in store.inventory.exports().items()
        ] + [
            f"{held.file}: {counted(held.documents, 'document')}, "
            f"{'shared with Slack' if held.is_shared else 'terminal only'}"
            for source in document_stores(store, session.settings)
            for held in source.files(OPERATOR)
        ]
        show("\nImports:", *(f"  {line}" for line in imports or ["none"]))
        if llm := session.settings.llm_url:
            if sent := sent_to_llm(session.settings):
                show(f"\nLLM: only these are sent to {llm.host}:", *(f"  {what}" for what in sent))
            else:
                show(f"\nLLM: nothing is sent to {llm.host}. NAZE_LLM_FOR names no job that uses it.")
        show("\nTry: naze why なぜ経費精算は面倒なのか   (in Slack: @naze なぜ経費精算は面倒なのか)")

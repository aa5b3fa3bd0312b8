async def test_an_outsider_who_is_mentioned_but_never_posts_gets_a_name(slack, team, server):
    outsider = slack.add_user("外山", external=True)
    await slack.say(team.general, team.aoki, f"<@{outsider}> ご確認ください")
    await server.sync.names.read_newcomers()
    assert server.context.store.read.people()[outsider] == "外山"

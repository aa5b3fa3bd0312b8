# Paste this at https://api.slack.com/apps: Create New App → From a manifest.
display_information:
  name: naze
  description: 「なぜ?」に、チームの発言の引用で答えます。話題の流れの図とダイジェストも作ります。
features:
  bot_user:
    display_name: naze
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /naze
      description: 理由を探す・話題の流れを見る・ダイジェストで追いつく
      usage_hint: なぜ経費精算は面倒なのか? / 流れ / ダイジェスト 先週 / ダイジェスト 平日 9:00
      should_escape: true
  shortcuts:
    - name: 話題の流れを見る
      type: message
      callback_id: flow
      description: このスレッドの話題の移り変わりを図にします
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:read
      - im:write
      - reactions:read
      - team.billing:read
      - users:read
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - app_uninstalled
      - channel_archive
      - channel_deleted
      - channel_id_changed
      - channel_left
      - channel_rename
      - channel_shared
      - channel_unarchive
      - channel_unshared
      - group_deleted
      - group_left
      - group_rename
      - member_joined_channel
      - member_left_channel
      - message.channels
      - message.groups
      - message.im
      - reaction_added
      - reaction_removed
      - tokens_revoked
      - user_change

"""How our own bots choose a card. Nothing here knows how a bot is started or seated."""

"""How long links wait and how much they hold (specs/limits.md). Times are in seconds."""

GREETING_FRAME = 512
FRAME = 33_000
QUEUED_OUTPUT = 1_000_000
STRANGERS = 64
"""Connections that have yet to prove a key."""

HTTP_HEAD = 8192
WEBSOCKET_MESSAGE = 65_536
WEBSOCKET_IDLE = 16
"""Pings, pongs and empty messages in a row."""
DOWNLOADS = 32
DOWNLOAD = 600
DOWNLOAD_PAUSE = 30

HANDSHAKE = 10
KEEPALIVE = 2
SILENCE = 15
CLOSING = 2
REDIAL_FIRST = 0.05
REDIAL_MOST = 2
CROSSING = 3

SEARCH = 6
SERVICES = 64
LOOK_UPS = 3

PAST_TABLES = 8
"""Tables that we have gone on from, and still answer for."""

"""How long a node waits and how much it holds (specs/limits.md). Times are in seconds."""

GREETING_FRAME = 512
FRAME = 33_000
QUEUED_OUTPUT = 1_000_000
QUEUED_INPUT = 16
STRANGERS = 64
"""Connections that have yet to prove a key."""

HANDSHAKE = 10
KEEPALIVE = 2
SILENCE = 15
CLOSING = 2
HEARTBEAT = 1
REDIAL_FIRST = 0.05
REDIAL_MOST = 2
CROSSING = 3

GUESSES_PER_CODE = 10
CODES = 5
NAME_TRIES = 8
LOBBY = 3600
SEARCH = 6
SERVICES = 64
LOOK_UPS = 3

LINGER = 15
PLAY_AGAIN = 60

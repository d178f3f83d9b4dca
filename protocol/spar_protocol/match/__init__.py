"""The state that a table's steps work on: terms, deck, tricks and tally, and a seat's secrets."""

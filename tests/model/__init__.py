"""An exhaustive search of the vote on a silent seat. Start at `vote.py`."""

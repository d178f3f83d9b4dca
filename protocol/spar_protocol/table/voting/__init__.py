"""A table that goes on without a seat: folds and votes (specs/leaving.md).

Each class here extends its namesake in `table/`. tests/model/ checks the vote exhaustively.
"""

"""The table on a terminal, and lines on standard output. Only the drawn table loads rich."""

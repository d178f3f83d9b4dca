"""The table in a browser: the page, and a Python node's seat behind it."""

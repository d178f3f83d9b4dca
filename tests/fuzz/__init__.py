"""Fuzzing of the parsers. Hypothesis drives these targets in CI, and atheris in `make fuzz`."""

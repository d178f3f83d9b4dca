"""Running an earlier release, taken from git history, beside this code."""

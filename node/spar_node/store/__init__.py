"""The data folder: keys, journals and records."""

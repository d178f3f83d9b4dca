"""Bytes: what is sent on links and kept in files. Every parser raises only `Malformed`."""

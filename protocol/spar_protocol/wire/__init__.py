"""Bytes: what is sent on links, in every version. Every parser raises only `Malformed`."""

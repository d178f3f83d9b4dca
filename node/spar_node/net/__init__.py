"""Sockets: links, the listening door, dialling and discovery."""

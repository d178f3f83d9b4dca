"""The rules engine. It imports no cryptography, so bots search on it at full speed."""

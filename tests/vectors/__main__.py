from pathlib import Path

from tests.vectors import FILES, text_of

for name in FILES:
    path = Path(__file__).parents[2] / "specs" / "vectors" / f"{name}.json"
    path.write_bytes(text_of(name).encode())

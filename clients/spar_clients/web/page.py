"""The page: one file, which `make web` or the wheel's build hook makes from clients/web/."""

from pathlib import Path

from spar_clients.text.errors import bad_input

PAGE = Path(__file__).with_name("page.html")


def read_page() -> bytes:
    try:
        return PAGE.read_bytes()
    except FileNotFoundError:
        raise bad_input("page-is-not-built") from None

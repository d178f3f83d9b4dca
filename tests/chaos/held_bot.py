"""Plays its first legal card, but not while a file called `hold` lies beside its data folder."""

import os
import time
from pathlib import Path


def choose(view):
    while (Path(os.environ["SPAR_HOME"]).parent / "hold").exists():
        time.sleep(0.02)
    return view.legal[0]

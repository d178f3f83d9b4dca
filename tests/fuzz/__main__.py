"""`python -m tests.fuzz --seconds 60` fuzzes each target for that long, in a process of its own."""

import argparse
import io
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path

import atheris

WATCHED = ["spar_protocol", "spar_clients", "tomllib", "spar_node", "h11", "wsproto"]
with redirect_stderr(io.StringIO()), atheris.instrument_imports(include=WATCHED):
    from tests.fuzz.targets import TARGETS


def fuzz(name, seconds, corpus):
    for number, sample in enumerate(TARGETS[name].samples()):
        (corpus / str(number)).write_bytes(sample)
    keep = Path(tempfile.gettempdir(), f"spar-fuzz-{name}-")
    flags = (
        f"-max_total_time={seconds}",
        "-timeout=20",
        "-max_len=20000",
        f"-artifact_prefix={keep}",
    )
    atheris.Setup([sys.argv[0], *flags, str(corpus)], TARGETS[name].__call__)
    atheris.Fuzz()


def fuzz_apart(seconds, name):
    """libFuzzer ends the process that it runs in."""
    with tempfile.TemporaryDirectory() as corpus:
        flags = f"--target={name}", f"--seconds={seconds}", f"--corpus={corpus}"
        command = [sys.executable, "-m", "tests.fuzz", *flags]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output = done.stdout.decode(errors="replace")
    if not done.returncode and (runs := re.search(r"Done (\d+) runs", output)):
        return True, f"{name}: {runs[1]} inputs"
    return False, f"{name}:\n{output[-4000:]}"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--target", choices=TARGETS, help="only this one")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="give the target this input")
    parser.add_argument("--corpus", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.seconds < 1 or (options.replay and not options.target):
        parser.error("--seconds is at least 1, and --replay needs --target")
    if options.replay:
        return TARGETS[options.target](options.replay.read_bytes())
    if options.corpus:
        return fuzz(options.target, options.seconds, options.corpus)
    names, failed = [options.target] if options.target else list(TARGETS), 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for passed, report in pool.map(partial(fuzz_apart, options.seconds), names):
            failed += not passed
            print(report, flush=True)
    print(f"{len(names) - failed} passed, {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

"""Commands for --via, and what they leave."""

import json
import shlex
import sys
import time
from pathlib import Path

from support import LITMUS, faulty

QUICK = ["--iterations", "2k"]
SAVED = ["--output", "out.jsonl", "--resume"]


def far_litmus(**environment):
    return ["env", *(f"{name}={value}" for name, value in environment.items()), LITMUS]


def via(*prefix, **environment):
    return ["--via", shlex.join([*map(str, prefix), *far_litmus(**environment)])]


def bad_link(*options, **environment):
    return via(sys.executable, "-S", Path(__file__).with_name("bad_link.py"), *options, **environment)


def saved(kind):
    return [record for record in map(json.loads, Path("out.jsonl").read_text().splitlines()) if record["type"] == kind]


def wait_until(is_so):
    deadline = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def children(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def descendants(pid):
    return [process for child in children(pid) for process in (child, *descendants(child))]


def stuck_driver(after):
    """The environment of a driver that stays in a launch while the file `stuck` is there."""
    Path("stuck").touch()
    return faulty(launch="wait", after=after, **{"while": Path("stuck").absolute()})


def wait_until_stuck():
    wait_until(Path("stuck").read_text)

"""Runs scripts/nightly, and reads what it leaves."""

import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from support import LITMUS, ROOT, Done

NIGHTLY = ROOT / "scripts/nightly"
RESULTS = Path("the user's \"nights\" 100%j $HOME")


def command(*arguments):
    return [NIGHTLY, "--litmus", LITMUS, "--results", RESULTS, *map(str, arguments)]


def nightly(*arguments, environment=os.environ, prefix=(), **more):
    done = Done(subprocess.run([*prefix, *command(*arguments)], env={**environment, **more}, capture_output=True,
                               text=True, timeout=1500))
    assert "Traceback" not in done.err, done
    return done


def complaints(tag):
    return [element.get("message") for element in ElementTree.parse(RESULTS / "latest/junit.xml").iter(tag)]

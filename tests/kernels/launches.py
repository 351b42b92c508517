"""Checks a kernel as its author would."""

import json
from pathlib import Path

from support import litmus, write

HERE = Path(__file__).parent


def launch_of(path):
    """The options in the first line of one of the kernels here."""
    return path.read_text().splitlines()[0].removeprefix("// Launch: ").split()


def options(groups, local, arguments):
    return ["--groups", groups, "--local", local, *(word for text in arguments.split() for word in ("--arg", text))]


def checked(*arguments):
    """The record, which must agree with the exit status of --expect never."""
    done = litmus("check", "--expect", "never", "--format", "json", *arguments)
    assert done.status in (0, 1), done
    record = json.loads(done.out)
    assert done.status == (record["fault"] != "none") == bool(record["faults"]), done
    return record


def check_code(code, groups, local, arguments, *more):
    return checked(write(code, "k.cl"), *options(groups, local, arguments), *more)


def refusal(code, groups, local, arguments, *more):
    done = litmus("check", write(code, "k.cl"), *options(groups, local, arguments), *more)
    assert (done.status, done.out) == (2, ""), done
    return done.err


def text_of(record):
    return "\n".join(fault["text"] for fault in record["faults"])

"""Tests that `check` takes and the harness has no room for."""

import json
from pathlib import Path

import pytest

from support import WRONG_STORE, check, litmus, lone_threads, run, threads, write


def stores(count, groups=None):
    return threads(*(f"a[{t}] = {t + 1};" for t in range(count)), parameters="global int *a",
                   initial=f"int a[{count}];", groups=groups, condition=f"locations [a[{count - 1}]]")


def array(declaration, length):
    return threads(f"a[{length - 1}] = 5;", parameters=f"{declaration} *a",
                   initial=f"{declaration.split()[1]} a[{length}];", condition=f"locations [a[{length - 1}]]")


def registers(count):
    bodies = (" ".join(f"int r{r} = {r};" for r in range(first, count, 2)) for first in range(2))
    return threads(*bodies, parameters="")


TOO_LARGE = {
    "work-groups": (stores(17), "16 threads"),
    "work-items": (stores(64, [0] * 64), "16 threads"),
    "cells": (array("global int", 65), "64 locations and array elements"),
    "local-bytes": (array("local char", 1000), "64 locations and array elements"),
    "names": (registers(65), "64 observed names"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
@pytest.mark.slow
def test_every_command_that_needs_a_kernel_names_the_limit(name):
    text, limit = TOO_LARGE[name]
    assert len(check(text)["states"]) == 1
    path = write(text)
    for layout in "cpu", "gpu":
        done = run(path, lone_threads(1), "--iterations", "1k", "--layout", layout, "--output", f"{layout}.jsonl")
        test = done.tests["test"]
        assert (done.status, test["verdict"], test["instances"], done.tests["t0"]["verdict"]) == (3, "error", 0, "pass")
        assert limit in test["reason"], done
    assert litmus("report", "cpu.jsonl").status == run(path, "--budget", "1s").status == 3
    for arguments, status in (["compare", path, path, "--device", "0"], 3), (["show", "--kernel", path], 2):
        done = litmus(*arguments)
        assert done.status == status and limit in " ".join((done.out + done.err).split()), done


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_failure_that_a_file_claims_for_one_is_not_replayed(name):
    text, limit = TOO_LARGE[name]
    run(write(text), lone_threads(2), "--iterations", "1k", "--output", "night.jsonl", **WRONG_STORE)
    records = [json.loads(line) for line in Path("night.jsonl").read_text().splitlines()]
    tests = {record["name"]: record for record in records if record["type"] == "test"}
    tests["test"].update({**tests["t1"], **{key: tests["test"][key] for key in ("name", "hash", "source")}})
    write("".join(json.dumps(record) + "\n" for record in records), "night.jsonl")
    done = litmus("repro", "night.jsonl", "test", "--output", "bug")
    assert done.status == 2 and limit in done.err and not Path("bug").exists(), done
    done = run("--replay", "night.jsonl", "test")
    assert done.status == 3 and limit in done.test["reason"], done


@pytest.mark.parametrize("text, state", [
    (stores(16), "a[15]=16"), (stores(16, [0] * 16), "a[15]=16"), (array("global int", 64), "a[63]=5"),
    (array("local char", 64), "a[63]=5"), (registers(64), None),
], ids=TOO_LARGE)
@pytest.mark.slow
def test_one_at_the_limit_runs(text, state):
    done = run(write(text), "--iterations", "1k")
    assert [outcome["state"] for outcome in done.test["outcomes"]] == ([state] if state else check(text)["states"])


def test_a_deadlock_is_no_pass_in_a_comparison():
    path = write(threads("while (!atomic_load(x)) {}", "atomic_store(y, 1);"))
    done = litmus("compare", path, path, "--device", "0")
    assert done.status == 4 and "deadlock" in done.out, done

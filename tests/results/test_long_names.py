"""Drivers whose names differ only far in, and files from the releases that kept 63 characters of each."""

import json
from pathlib import Path

import pytest

from support import WRONG_STORE, faulty, litmus, lone_threads, run, write

NAME = "Ünïcode(TM) " + "graphics processor, " * 4 + "model 740"
DRIVER = "OpenCL 3.0 VENDOR build: commit #0123456789 changeid #Iabcdef0123 Date: 01/02/24 Compiler E031.4"
VERSION = "OpenCL 3.0 " + "and a long remark " * 5 + "at the end"


def build(number):
    return faulty(name=NAME, driver=f"{DRIVER}{number}", version=VERSION)


def saved(path, *arguments, **environment):
    return run(lone_threads(2), "--iterations", "1k", "--output", path, *arguments, **environment)


def cut(path, lines=None):
    records = [json.loads(line) for line in Path(path).read_text().splitlines()][:lines]
    for key in "name", "platform", "driver", "version":
        records[0]["device"][key] = records[0]["device"][key][:63]
    write("".join(json.dumps(record) + "\n" for record in records), path)


def test_two_builds_stay_apart():
    for number in 1, 2:
        device = saved(f"{number}.jsonl", **build(number)).records("run")[0]["device"]
        assert (device["name"], device["driver"], device["version"]) == (NAME, f"{DRIVER}{number}", VERSION)
    assert len(litmus("report", "1.jsonl", "2.jsonl", "--format", "json").records("run")) == 2
    done = saved("1.jsonl", "--resume", **build(2))
    assert done.status == 2 and "another driver" in done.err


@pytest.mark.parametrize("length", [4094, 4095, 20000])
def test_no_length_makes_two_names_one(length):
    devices = [litmus("devices", "--format", "json", **faulty(driver="x" * length + end)) for end in "12"]
    assert len({done.records("device")[0]["driver"] for done in devices}) == 2


def test_a_run_with_cut_names_resumes():
    saved("old.jsonl", **build(1))
    cut("old.jsonl", lines=2)
    assert saved("old.jsonl", "--resume", **faulty(driver="other")).status == 2
    done = saved("old.jsonl", "--resume", **build(1))
    assert done.status == 0 and done.records("resume") and len(done.tests) == 2, done


def test_a_run_with_cut_names_replays_and_is_a_baseline_and_its_expectations_hold():
    broken = {**build(1), **WRONG_STORE}
    saved("old.jsonl", **broken)
    cut("old.jsonl")
    done = litmus("run", "--replay", "old.jsonl", "t1", **broken)
    assert done.status == 1 and "the failure was on" not in done.err, done

    saved("new.jsonl", **broken)
    saved("other.jsonl")
    done = litmus("report", "other.jsonl", "new.jsonl", "--baseline", "old.jsonl", "--format", "json")
    assert {change["device"] for change in done.records("change") if change["change"] == "known-failure"} == {NAME}
    assert "compared with" not in done.out
    assert "The driver was" not in litmus("report", "new.jsonl", "--baseline", "old.jsonl", "--format", "html").out

    write(litmus("report", "old.jsonl", "--format", "expectations").out, "expected.txt")
    assert litmus("report", "new.jsonl", "--expectations", "expected.txt").status == 0

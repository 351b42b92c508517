"""Result files of each released format. They were written by real runs, and are never edited."""

import hashlib
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import ROOT, litmus, run

FORMAT_1 = ROOT / "tests/results/formats/1.jsonl"
RECORDS = [json.loads(line) for line in FORMAT_1.read_text().splitlines()]
TESTS = {record["name"]: record for record in RECORDS if record["type"] == "test"}


def test_the_file_is_as_it_was_released_and_has_every_kind_of_record_and_verdict():
    assert hashlib.sha256(FORMAT_1.read_bytes()).hexdigest().startswith("0b10597c3f23db8f")
    assert {record["type"] for record in RECORDS} == set("run program progress test resume incident summary".split())
    assert {test["verdict"] for test in TESTS.values()} == set("pass fail inconclusive racy skip error".split())


def test_it_opens_whole():
    done = litmus("report", FORMAT_1, "--format", "json")
    assert done.status == 1 and not done.err, done
    assert done.tests.keys() == TESTS.keys()
    for name, saved in TESTS.items():
        assert saved.items() <= done.tests[name].items(), name
    for kind in "program", "incident":
        assert done.records(kind) == [record for record in RECORDS if record["type"] == kind]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "junit"])
def test_each_report_shows_its_failure_and_its_error(form):
    done = litmus("report", FORMAT_1, "--format", form)
    assert done.status == 1 and "0:r0=0 1:r0=0" in done.out and "the driver crashed" in done.out, done
    assert form != "junit" or len(ElementTree.fromstring(done.out).findall(".//failure")) == 1


def test_it_serves_as_a_baseline():
    done = litmus("diff", FORMAT_1, FORMAT_1, "--format", "json")
    assert [(change["change"], change["name"]) for change in done.records("change")] == [("known-failure", "SB+sc")]


def test_its_tests_keep_their_hashes():
    for name, saved in TESTS.items():
        Path(f"{name}.litmus").write_text(saved["source"])
    entries = litmus("list", "--format", "json", ".").records("entry")
    assert {entry["name"]: entry["hash"] for entry in entries} == {name: test["hash"] for name, test in TESTS.items()}


def test_its_failure_becomes_a_reproducer(tmp_path):
    shutil.copy(FORMAT_1, "night.jsonl")
    done = litmus("repro", "night.jsonl", "SB+sc", "--output", "bug", OCL_ICD_VENDORS=str(tmp_path))
    assert done.status == 0 and Path("bug/repro.c").exists(), done


def field_names(value):
    if isinstance(value, list):
        return set().union(*map(field_names, value))
    if not isinstance(value, dict):
        return set()
    return set(value).union(*(field_names(inner) for key, inner in value.items() if key not in ("labels", "folds")))


def test_every_field_is_specified():
    today = [json.loads(line) for line in run("SB+rlx", "--iterations", "10k", "--budget", "1h").out.splitlines()]
    merged = [json.loads(line) for line in litmus("report", FORMAT_1, "--format", "json").out.splitlines()]
    pages = (ROOT / "docs/records.md").read_text() + (ROOT / "docs/harness.md").read_text()
    assert field_names(RECORDS + today + merged) <= set(re.findall(r"`([\w-]+)`", pages))

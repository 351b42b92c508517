"""Each planted fault, against a core test that catches it. `scripts/bench faults` runs the whole suite instead."""

import json
import subprocess

import pytest

from caught_by import CORE_TESTS, HUNTED
from support import BUILD, litmus, planted
from support.sampling import forbidden, run_until


def families_of_core_tests():
    return {entry["name"]: entry["family"] for entry in litmus("list", "--format", "json").records("entry")}


def test_every_fault_that_a_cpu_can_show_has_a_row():
    faults = [json.loads(line) for line in subprocess.check_output([BUILD / "tests/list_faults"]).splitlines()]
    shown = {fault["name"] for fault in faults if fault["exhibitable"]}
    assert {fault for fault, _, _ in CORE_TESTS} == shown - set(HUNTED)
    assert {fault["name"] for fault in faults if fault["hunted"]} == set(HUNTED)


@pytest.mark.long
def test_a_hunted_fault_strikes_nowhere_in_the_full_suite():
    sites = subprocess.check_output([BUILD / "tests/fault_sites", "barrier-in-loop", *HUNTED], text=True)
    assert {line.split()[0] for line in sites.splitlines()} == {"barrier-in-loop"}


def test_every_row_names_a_core_test():
    assert {name for _, name, _ in CORE_TESTS} <= families_of_core_tests().keys()


@pytest.mark.parametrize("fault, family", [
    ("and-ones-as-load", "operands"), ("unused-add-one-split", "operands"), ("fences-keep-first", "neighbours"),
    ("runtime-order-fence", "run-time"), ("local-exchange-infinity", "values"),
])
def test_a_fault_of_a_compiler_is_caught_by_the_family_that_is_for_it(fault, family):
    families = families_of_core_tests()
    assert family in [families[name] for each, name, _ in CORE_TESTS if each == fault]


@pytest.mark.parametrize("fault, name, rate", CORE_TESTS)
@pytest.mark.long
def test_a_planted_fault_fails_a_core_test(two_cores, fault, name, rate):
    done = run_until(forbidden, name, rate=rate, **planted(fault))
    assert (done.status, done.test["verdict"]) == (1, "fail") and "known_bug" not in done.test, done

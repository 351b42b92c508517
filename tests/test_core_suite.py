"""The whole core suite, on each real driver."""

import os

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, litmus, run


def listed():
    return {entry["name"]: entry for entry in litmus("list", "--format", "json").records("entry")}


# rusticl takes a hundred times as long over an instance.
@pytest.mark.parametrize("driver, instances", [(RUSTICL, 100000), *((d, 2000000) for d in [POCL, *MORE_DRIVERS])])
def test_a_sound_driver_has_no_fail_and_no_error(two_cores, driver, instances):
    done = run("--device", 0, "--iterations", instances, OCL_ICD_VENDORS=driver)
    entries = listed()
    assert done.status == 0 and done.tests.keys() == entries.keys(), done
    features = set(done.records("run")[0]["device"]["features"])
    for name, test in done.tests.items():
        if set(entries[name]["needs"]) <= features:
            assert test["verdict"] in ("pass", "inconclusive") and test["instances"] >= instances, test
        else:
            assert test["verdict"] == "skip" and "lacks" in test["reason"], test


def test_one_core_passes_nothing():
    done = run("--iterations", "200k", prefix=["taskset", "-c", str(min(os.sched_getaffinity(0)))])
    assert done.status == 4 and done.records("summary")[0]["verdicts"] == {"inconclusive": len(listed())}, done

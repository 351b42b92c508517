"""The whole core suite and a sample of the full one, on each real driver."""

import os
from pathlib import Path

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, litmus, run


def listed():
    return {entry["name"]: entry for entry in litmus("list", "--format", "json").records("entry")}


# rusticl takes a hundred times as long over an instance.
LONG_RUNS = [(RUSTICL, "cpu", 100000), *((driver, "cpu", 2000000) for driver in MORE_DRIVERS),
             (RUSTICL, "gpu", 1000), *((driver, "gpu", 20000) for driver in [POCL, *MORE_DRIVERS])]


@pytest.mark.parametrize("driver, layout, instances", [
    (POCL, "cpu", 2000000), *(pytest.param(*each, marks=pytest.mark.long) for each in LONG_RUNS),
])
def test_a_sound_driver_has_no_fail_and_no_error(two_cores, driver, layout, instances):
    done = run("--device", 0, "--iterations", instances, "--layout", layout, OCL_ICD_VENDORS=driver)
    entries = listed()
    assert done.status == 0 and done.tests.keys() == entries.keys(), done
    features = set(done.records("run")[0]["device"]["features"])
    for name, test in done.tests.items():
        if set(entries[name]["needs"]) <= features:
            assert test["verdict"] in ("pass", "inconclusive") and test["instances"] >= instances, test
        else:
            assert test["verdict"] == "skip" and "lacks" in test["reason"], test


@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
@pytest.mark.long
def test_a_sample_of_the_full_suite(two_cores, driver, layout):
    litmus("gen", "--output", "all")
    sample = sorted(Path("all").glob("*/*.litmus"))[layout == "gpu"::61]
    done = run(*sample, "--iterations", "20k", "--layout", layout, OCL_ICD_VENDORS=driver)
    assert done.status == 0 and len(done.tests) == len(sample), done


@pytest.mark.long
def test_one_core_passes_nothing():
    done = run("--iterations", "200k", prefix=["taskset", "-c", str(min(os.sched_getaffinity(0)))])
    assert done.status == 4 and done.tests.keys() == listed().keys(), done
    assert {test["verdict"] for test in done.tests.values()} == {"inconclusive", "skip"}, done

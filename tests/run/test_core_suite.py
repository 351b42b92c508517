"""The whole core suite and a sample of the full one, on each real driver."""

import os
import re
from pathlib import Path

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, assert_only_known_bugs, litmus, run


def listed():
    return {entry["name"]: entry for entry in litmus("list", "--format", "json").records("entry")}


# What the core suite must find with its default settings, by platform and driver version.
BUGS_TO_FIND = {
    ("Portable Computing Language", "3.1+debian"): {"pocl-idempotent-rmw"},
    ("Intel(R) OpenCL", "2026.22.10.0.01_160000"): {
        "intel-float-rmw-skips-write", "intel-local-float-cas", "intel-min-max-skips-write"},
    ("rusticl", "22.3.6"): {"rusticl-float-cas-abort", "rusticl-runtime-barrier-abort"},
}

# rusticl takes a hundred times as long over an instance.
LONG_RUNS = [(RUSTICL, 100000), *((driver, None) for driver in MORE_DRIVERS)]


def assert_sound(done, instances):
    entries = listed()
    features = set(done.records("run")[0]["device"]["features"])
    for name, test in assert_only_known_bugs(done).items():
        if set(entries[name]["needs"]) <= features:
            least = instances or {"values": 4000, "direct": 128, "series": 400000}.get(test["family"], 2000000)
            assert test["verdict"] in ("pass", "inconclusive") and test["instances"] >= least, test
        else:
            assert test["verdict"] == "skip" and "lacks" in test["reason"], test


def assert_barriers_come_early(done):
    """The opening has every other built-in; see unit_opening.c."""
    code = [re.sub(r'(?s)\(\*.*?\*\)|".*?"', "", test["source"]) for test in done.records("test") if test["launches"]]
    words = [set(re.findall(r"\b\w*barrier(?=\()", text)) for text in code]
    assert set().union(*words[:len(words) // 3]) == set().union(*words) >= {"barrier", "work_group_barrier"}


@pytest.mark.parametrize("driver, instances", [
    pytest.param(POCL, None, marks=pytest.mark.slow),
    *(pytest.param(*each, marks=pytest.mark.long) for each in LONG_RUNS),
])
def test_a_real_driver_shows_its_known_bugs_and_no_other(two_cores, driver, instances):
    effort = ["--iterations", instances] if instances else []
    done = run("--device", 0, *effort, OCL_ICD_VENDORS=driver)
    assert done.tests.keys() == listed().keys(), done
    assert_sound(done, instances)
    if driver == POCL:
        assert_barriers_come_early(done)
    device = done.records("run")[0]["device"]
    found = {test["known_bug"] for test in done.tests.values() if "known_bug" in test}
    assert found == BUGS_TO_FIND.get((device["platform"], device["driver"]), set())


# The simulated GPU and two GPU compilers get the whole suite in this layout.
@pytest.mark.parametrize("part, driver", list(enumerate([RUSTICL, POCL, *MORE_DRIVERS])))
@pytest.mark.long
def test_each_driver_runs_a_quarter_in_the_gpu_layout(two_cores, part, driver):
    instances = 1000 if driver == RUSTICL else 20000
    done = run("--device", 0, "--iterations", instances, "--layout", "gpu", "--shard", f"{part % 4 + 1}/4",
               OCL_ICD_VENDORS=driver)
    assert len(done.tests) > len(listed()) / 5, done
    assert_sound(done, instances)


@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
@pytest.mark.long
def test_a_sample_of_the_full_suite(two_cores, driver, layout):
    litmus("gen", "--output", "all")
    sample = sorted(Path("all").glob("*/*.litmus"))[layout == "gpu"::101]
    done = run(*sample, "--iterations", "20k", "--layout", layout, OCL_ICD_VENDORS=driver)
    assert_only_known_bugs(done)
    assert len(done.tests) == len(sample), done


@pytest.mark.long
def test_one_core_passes_nothing_that_needs_an_overlap():
    done = run("--iterations", "200k", prefix=["taskset", "-c", str(min(os.sched_getaffinity(0)))])
    assert done.status == 4 and done.tests.keys() == listed().keys(), done
    verdicts = {test["verdict"] for test in done.tests.values() if test["threads"] > 1 and test["family"] != "direct"}
    assert verdicts == {"inconclusive", "skip"}, done

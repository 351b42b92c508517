"""The tests of what real kernels write: barriers in control flow, neighbouring bytes and float addition."""

import pytest

from support import MORE_DRIVERS, POCL, ROOT, RUSTICL, faulty, litmus, planted, run, write
from support.sampling import control_hits, forbidden, run_until

BARRIERS, BYTES, FLOAT_ADD = (sorted((ROOT / "litmus").glob(pattern))
                              for pattern in ("barriers/*", "bytes/*", "atomicity/FloatAdd*"))
ALL = [*BARRIERS, *BYTES, *FLOAT_ADD]
NARROW_STORE = r"\*\(\(([\w ]+ )(\w+) \*\)(at_\w+) \+ (\d)u\) = ([^;]*);"  # qualifiers, type, array, index, value


def verdicts(done):
    return [test["verdict"] for test in done.records("test")]


def test_each_has_one_outcome_and_no_race():
    records = litmus("check", "--format", "json", *ALL).records("check")
    assert [(each["answer"], len(each["states"]), each["warnings"]) for each in records] == [("never", 1, [])] * 20


@pytest.mark.parametrize("driver", [POCL, RUSTICL, *MORE_DRIVERS])
@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.long
@pytest.mark.alone
def test_a_real_driver_fails_none(driver, layout):
    done = run(*ALL, "--iterations", "1k", "--layout", layout, OCL_ICD_VENDORS=driver)
    assert len(done.tests) == len(ALL) and set(verdicts(done)) <= {"pass", "inconclusive", "skip"}, done
    assert driver == RUSTICL or "skip" not in verdicts(done), done


@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
@pytest.mark.slow
def test_a_tree_sum_of_a_loaded_size_builds(driver):
    """Its kernel is near to the one of results/bugs/intel-vectorizer-crash."""
    text = litmus("show", "Barrier+tree-sum").out.replace("step = 2", "step = *size / 2")
    text = text.replace("sum = 0;", "size = 4; sum = 0;").replace("*a, ", "*a, global int *size, ")
    done = run(write(text), "--iterations", "1k", OCL_ICD_VENDORS=driver)
    assert [outcome["state"] for outcome in done.test["outcomes"]] == ["sum=1111"], done


@pytest.mark.long
def test_a_dropped_barrier_fails_each_test_of_barriers():
    dropped = faulty(find=r"(AT_BARRIER\(\d\)\);\s*)barrier\(\w+\)", replace=r"\1")
    done = run(*BARRIERS, "--iterations", "1k", **dropped)
    assert verdicts(done) == ["fail"] * len(BARRIERS), done


@pytest.mark.slow
def test_a_store_that_clears_its_neighbour_fails_each_test_of_bytes():
    too_wide = faulty(find=NARROW_STORE, replace=r"{ ((\1\2 *)\3)[\4] = \5; ((\1\2 *)\3)[\4 ^ 1] = 0; }")
    done = run(*BYTES, "--iterations", "10k", **too_wide)
    assert verdicts(done) == ["fail"] * len(BYTES), done


@pytest.mark.parametrize("name", ["Bytes+uchar", "Bytes+short", "Bytes+gap", "Bytes+count", "Bytes+branch"])
@pytest.mark.long
def test_a_store_that_rewrites_its_word_loses_a_neighbour(two_cores, name):
    rewrites = faulty(find=NARROW_STORE, replace=r"{ union { uint all; \2 part[4 / sizeof(\2)]; } word = "
                      r"{*(volatile global uint *)\3}; word.part[\4] = \5; *(volatile global uint *)\3 = word.all; }")
    done = run_until(forbidden, name, rate=8e-4, **rewrites)
    assert (done.status, done.test["verdict"]) == (1, "fail"), done


def test_the_control_of_a_test_of_bytes_loses_one_too(two_cores):
    done = run_until(control_hits, "Bytes+short", "--iterations", "100k", rate=5e-3)
    assert (done.test["verdict"], done.test["control"]["kind"]) == ("pass", "widened"), done


@pytest.mark.long
def test_a_split_compare_and_swap_loses_an_addition(two_cores):
    done = run_until(forbidden, "FloatAdd+cmpxchg", rate=2e-3, **planted("split-1x-cmpxchg"))
    assert (done.status, done.test["verdict"]) == (1, "fail"), done

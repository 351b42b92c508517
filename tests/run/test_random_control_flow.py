"""Random work-groups with barriers in their control flow, held against the same code in Python."""

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, assert_only_known_bugs, check, litmus, run, write
from support.control_flow import blocks_around_barriers, blocks_in_kernel
from support.random_control_flow import random_group


@pytest.mark.parametrize("seed", range(40))
def test_the_checker_agrees_and_the_kernel_has_the_barriers_where_they_stood(seed):
    text, code, state = random_group(seed)
    record = check(text)
    assert record["states"] == [state] and not record.get("race"), text
    for layout in "cpu", "gpu":
        kernel = litmus("show", "--kernel", "--layout", layout, write(text)).out
        assert blocks_in_kernel(kernel) == blocks_around_barriers(code), text


@pytest.mark.parametrize("driver, layout, seeds", [
    (POCL, "cpu", range(2)),
    *(pytest.param(driver, layout, seeds, marks=pytest.mark.long) for driver in [POCL, RUSTICL, *MORE_DRIVERS]
      for layout, seeds in [("cpu", range(2, 7)), ("gpu", range(10, 13))]),
])
@pytest.mark.slow
def test_a_driver_gives_the_one_state(driver, layout, seeds):
    for seed in seeds:
        write(random_group(seed)[0].replace("OpenCL test", f"OpenCL t{seed}"), f"all/{seed}.litmus")
    done = run("all", "--iterations", "1k", "--layout", layout, OCL_ICD_VENDORS=driver)
    # Without its barriers, such a test is racy or too big to check, and so it has no control.
    tests = assert_only_known_bugs(done, needs_evidence=False)
    assert len(tests) >= len(seeds) - 1
    for name, test in tests.items():
        seed = int(name[1:])
        assert ([outcome["state"] for outcome in test["outcomes"]], test["gave_up"]) == ([random_group(seed)[2]], 0)

"""8-bit and 16-bit locations and the functions of arithmetic, on devices and in host threads."""

import pytest

from support import MORE_DRIVERS, POCL, ROOT, RUSTICL, assert_only_known_bugs, faulty, run, threads, write
from support.computations import COMPUTATIONS, computation, on_host
from support.neighbours import ARRAYS, arrays_test

CASES = ROOT / "tests/checker/cases"
OTHER_DRIVERS = [RUSTICL, *MORE_DRIVERS]


def states(test):
    return [outcome["state"] for outcome in test["outcomes"]]


@pytest.mark.parametrize("driver, place", [(POCL, "host"), *((each, "device") for each in [POCL, *OTHER_DRIVERS])])
@pytest.mark.slow
def test_a_device_and_the_host_compute_as_the_checker_does(driver, place):
    for index, (declaration, body, _) in enumerate(COMPUTATIONS):
        text = computation(declaration, body).replace("OpenCL test", f"OpenCL t{index}")
        write(on_host(text) if place == "host" else text, f"all/{index}.litmus")
    done = run("all", "--iterations", "1k", OCL_ICD_VENDORS=driver)
    for index, (declaration, _, state) in enumerate(COMPUTATIONS):
        test = done.tests[f"t{index}"]
        lacks_double = driver == RUSTICL and declaration.startswith("double")
        assert states(test) == ([] if lacks_double else [state]), test


@pytest.mark.parametrize("case, state", [
    ("short-neighbours", "h[0]=1 h[1]=2"), ("as-uint-hint", "0:bits=1069547520"), ("float-add-bits", "sum=3"),
])
@pytest.mark.slow
def test_a_case_gives_its_one_state(case, state):
    done = run(CASES / f"{case}.litmus", "--iterations", "10k")
    assert states(done.test) == [state], done


def test_a_variable_of_an_atomic_type_is_a_register():
    done = run(CASES / "atomic-register.litmus", "--iterations", "10k")
    assert done.test["verdict"] in ("pass", "inconclusive"), done
    assert states(done.test) and set(states(done.test)) <= {f"0:t={a} 1:t={b}" for a in (0, 1) for b in (0, 1)}


@pytest.mark.parametrize("layout, settings", [
    ("cpu", "shares_lines=0"), ("cpu", "shares_lines=1"), ("gpu", "stride=4"),
])
@pytest.mark.parametrize("driver", [POCL, *(pytest.param(each, marks=pytest.mark.long) for each in OTHER_DRIVERS)])
@pytest.mark.slow
def test_each_element_keeps_its_own_value(driver, layout, settings):
    for index, (space, type_name, length) in enumerate(ARRAYS):
        text = arrays_test(space, type_name, length).replace("OpenCL test", f"OpenCL t{index}")
        write(text, f"all/{index}.litmus")
        if space == "global":
            write(on_host(text.replace("OpenCL t", "OpenCL host")), f"all/host{index}.litmus")
    done = run("all", "--iterations", "1k", "--layout", layout, "--settings", settings, OCL_ICD_VENDORS=driver)
    assert {(test["verdict"], len(test["outcomes"])) for test in assert_only_known_bugs(done).values()} == {("pass", 1)}


@pytest.mark.parametrize("space", ["global", "local"])
@pytest.mark.parametrize("type_name, element", [("uchar", 0), ("uchar", 3), ("char", 15), ("ushort", 0), ("short", 7)])
@pytest.mark.slow
def test_elements_are_neighbours_in_memory(space, type_name, element):
    text = threads(f"h[{element}] = 77;", parameters=f"{space} {type_name} *h", initial=f"{type_name} h[17];",
                   condition=f"locations [h[{element}]; h[{element + 1}]]")
    one_further = faulty(find=r"\*(\(\([\w ]+\*\)at_h \+ \d+u\)) =", replace=r"\1[1] =")
    done = run(write(text), "--iterations", "1k", **one_further)
    assert set(states(done.test)[0].split()) == {f"h[{element}]=0", f"h[{element + 1}]=77"}, done

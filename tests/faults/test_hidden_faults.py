"""Each fault that x86 hides, against a core test that catches it on the simulated GPU."""

import json
import subprocess

import pytest

from caught_on_simulator import GARBLING, OF_LAYER, OF_MACHINE
from support import BUILD, litmus, planted, run
from support.sampling import LEAST_EVENTS, forbidden, run_until

ROWS = [pytest.param(name, rate, plant(fault), id=fault)
        for rows, plant in [(OF_MACHINE, lambda fault: {"SIMGPU_FAULT": fault}), (OF_LAYER, planted)]
        for fault, name, rate in rows]


def test_every_hidden_fault_has_a_row_that_names_a_core_test():
    faults = [json.loads(line) for line in subprocess.check_output([BUILD / "tests/list_faults"]).splitlines()]
    names = {variable: {fault["name"] for fault in faults if fault["variable"] == variable}
             for variable in ("FAULT", "SIMGPU_FAULT")}
    assert len(names["FAULT"] | names["SIMGPU_FAULT"]) == len(faults)
    assert {row[0] for row in OF_MACHINE + GARBLING} == names["SIMGPU_FAULT"]
    shown = {fault["name"] for fault in faults if fault["exhibitable"]}
    assert names["FAULT"] - shown <= {row[0] for row in OF_LAYER} <= names["FAULT"]
    core = {entry["name"] for entry in litmus("list", "--format", "json").records("entry")}
    assert {row[1] for row in OF_MACHINE + GARBLING + OF_LAYER} <= core


@pytest.mark.parametrize("name, rate, environment", ROWS)
@pytest.mark.long
def test_a_hidden_fault_fails_a_core_test(request, name, rate, environment):
    if "+host" in name:
        request.getfixturevalue("two_cores")
    iterations = max(1000, round(2 * LEAST_EVENTS / rate))
    done = run_until(forbidden, name, "--device", "sim", "--seed", 1, "--iterations", iterations, rate=rate,
                     **environment)
    assert (done.status, done.test["verdict"]) == (1, "fail"), done


@pytest.mark.parametrize("fault, name", GARBLING)
def test_a_fault_that_garbles_results_is_never_a_pass(fault, name):
    done = run(name, "--device", "sim", "--seed", 1, "--iterations", 1000, SIMGPU_FAULT=fault)
    assert (done.status, done.test["verdict"]) in [(1, "fail"), (3, "error")], done
    assert done.status == 1 or "did not run as launched" in done.test["reason"], done

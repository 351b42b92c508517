"""Faults that strike in one special case: each has a witness that fails under it, and not on the sound driver."""

import pytest

from caught_by import WITNESS_RATES
from support import ROOT, litmus, planted, run, write
from support.sampling import forbidden, run_until

WITNESSES = ROOT / "tests/faults/witnesses"
FAULTS = sorted(path.stem for path in WITNESSES.glob("*.litmus"))


def test_the_model_forbids_what_each_witness_asks():
    done = litmus("check", "--expect", "never", WITNESSES)
    assert done.status == 0 and "warning" not in done.err, done


@pytest.mark.slow
def test_no_witness_fails_without_its_fault():
    done = run(WITNESSES, "--iterations", "200k")
    assert sorted(done.tests) == FAULTS, done
    assert {test["verdict"] for test in done.tests.values()} <= {"pass", "inconclusive"}, done


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.long
def test_a_witness_fails_under_its_fault(two_cores, fault):
    done = run_until(forbidden, WITNESSES / f"{fault}.litmus", rate=WITNESS_RATES[fault], **planted(fault))
    assert done.status == 1 and done.test["verdict"] == "fail", done


@pytest.mark.parametrize("fault, special, ordinary", [
    ("sub-least-saturates", "INT_MIN", "atomic_load(x) - 5 + INT_MIN"),
    ("local-and-zero-skipped", "*k,", "0,"),
    ("unused-cas-keeps-expected", "atomic_compare", "int r = atomic_compare"),
    ("runtime-order-store", "runtime(memory_order_seq_cst)", "memory_order_seq_cst"),
    ("fence-after-release", "memory_order_release", "memory_order_relaxed"),
])
@pytest.mark.slow
def test_a_fault_spares_the_ordinary_case(fault, special, ordinary):
    text = (WITNESSES / f"{fault}.litmus").read_text()
    assert special in text
    done = run(write(text.replace(special, ordinary)), **planted(fault))
    assert done.test["verdict"] in ("pass", "inconclusive"), done

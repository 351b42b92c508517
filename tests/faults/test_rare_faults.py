"""Faults that strike only now and then, and the figure that a pass gives for them."""

from statistics import median

import pytest

from support import count, litmus, planted, run
from support.sampling import Sample, control_hits, repeat, run_until

RARE = [("sc-store-rare", "SB+sc"), ("split-add-rare", "Add+rlx")]


def strikes(name, fault, **environment):
    return count(run(name, **planted(fault), **environment).test, "forbidden")


# Settings can be fast because the threads keep apart. A plain control then still fires, but a rare fault slips through.
@pytest.mark.parametrize("fault, name", RARE)
@pytest.mark.long
def test_a_fault_that_strikes_once_in_a_thousand_usually_shows_twenty_times(two_cores, fault, name):
    assert any(median(strikes(name, fault) for _ in range(21)) >= 20 for _ in range(10))


def run_until_measured(*arguments):
    def sample_of(done):
        return Sample(events=done.test.get("chances", 0), instances=done.test["instances"])

    return repeat(lambda: run(*arguments), sample_of, rate=0.01)


@pytest.mark.parametrize("fault, name", RARE)
@pytest.mark.long
def test_a_fault_as_rare_as_a_pass_states_is_caught(two_cores, fault, name):
    stated = [run_until_measured(name).test["rarest_fault"] for _ in range(5)]
    # The layer strikes each of the two threads, so each gets half of the rate.
    caught = [strikes(name, fault, FAULT_ONE_IN=str(2 * median(stated))) > 0 for _ in range(20)]
    assert sum(caught) >= 15, (stated, caught)


def test_a_pass_by_control_states_its_rarest_fault(two_cores):
    test = run_until_measured("SB+sc").test
    assert 0.9 * test["chances"] / 30 - 1 < test["rarest_fault"] <= test["chances"] / 30 < test["instances"] / 30


def test_a_step_that_the_thinned_control_would_cut_up_claims_no_chances(two_cores):
    """Between far cores, these settings claimed a hundred times the chances that a planted fault bore out."""
    test = run_until(control_hits, "SB+sc", "--settings", "chunk=256,step=256,shares_lines=1,contends=1",
                     rate=1e-5).test
    assert "chances" not in test, test


@pytest.fixture
def swapped():
    """One thread, so every weakened instance shows, on any machine."""
    return run("CoWR+rmw+one-thread", "--iterations", "200k", "--output", "first.jsonl").test


def test_the_thinned_control_finds_the_true_share(swapped):
    assert 0.4 * swapped["instances"] < swapped["chances"] <= swapped["instances"]


def test_a_sum_of_runs_states_a_rarer_fault(swapped):
    second = run("CoWR+rmw+one-thread", "--iterations", "200k", "--output", "second.jsonl").test
    merged = litmus("report", "--format", "json", "first.jsonl", "second.jsonl").test
    assert merged["chances"] == swapped["chances"] + second["chances"]
    assert merged["rarest_fault"] > 1.7 * swapped["rarest_fault"]


def test_the_terminal_and_the_page_state_it(swapped):
    assert "if it struck once in" in " ".join(litmus("run", "CoWR+rmw+one-thread", "--iterations", "20k").out.split())
    assert f"once in {swapped['rarest_fault']:,} instances" in litmus("report", "--format", "html", "first.jsonl").out


@pytest.mark.parametrize("name, stated", [("MP+rel-acq", None), ("Relay+event+buffer", None), ("SB+barrier+wg", 1)])
@pytest.mark.slow
def test_no_rarer_fault_is_stated_than_was_measured(name, stated):
    assert run(name, "--iterations", "20k").test.get("rarest_fault") == stated

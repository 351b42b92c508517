"""support/sampling.py, on made-up runs: which loss of sensitivity fails it, and which noise does not."""

import itertools
import random

import pytest

from support.sampling import LEAST_RUNS, MOST_RUNS_WITHOUT_A_CHANCE, NO_CHANCE, Sample, cap, repeat

INSTANCES = 2000000
RATES = [1e-6, 1e-4, 0.1]


@pytest.fixture(autouse=True)
def no_log(monkeypatch):
    monkeypatch.delenv("LITMUS_RATES", raising=False)


def wait(samples, rate):
    """Whether it passed, and the runs that it took."""
    taken = []
    try:
        repeat(lambda: taken.append(next(samples)), lambda _: taken[-1], rate)
    except AssertionError:
        return False, taken
    return True, taken


def poisson(rng, mean):
    if mean > 100:
        return round(rng.gauss(mean, mean ** 0.5))
    arrivals = itertools.accumulate(rng.expovariate(1) for _ in itertools.count())
    return sum(1 for _ in itertools.takewhile(lambda time: time < mean, arrivals))


def steady(rng, rate):
    while True:
        yield Sample(events=poisson(rng, rate * INSTANCES), instances=INSTANCES)


def share_that_fails(true_rate, stated_rate):
    rng = random.Random(1)
    return sum(not wait(steady(rng, true_rate), stated_rate)[0] for _ in range(1000)) / 1000


@pytest.mark.parametrize("rate", RATES)
def test_a_tenth_of_the_stated_rate_fails(rate):
    assert share_that_fails(rate / 10, rate) >= 0.95


@pytest.mark.parametrize("rate", RATES)
def test_a_twentieth_of_the_stated_rate_fails(rate):
    assert share_that_fails(rate / 20, rate) >= 0.99


@pytest.mark.parametrize("rate", RATES)
def test_the_stated_rate_passes_and_so_does_half_of_it(rate):
    assert share_that_fails(rate, rate) == share_that_fails(rate / 2, rate) == 0


@pytest.mark.parametrize("slow_runs, passes", [(LEAST_RUNS - 10, True), (LEAST_RUNS, False)])
def test_it_outlasts_a_spell_in_which_nothing_shows(slow_runs, passes):
    samples = itertools.chain([Sample(events=0, instances=INSTANCES)] * slow_runs, steady(random.Random(1), 0.1))
    assert wait(samples, 0.1)[0] == passes


def test_a_rare_outcome_gets_the_instances_that_its_rate_asks():
    passed, taken = wait(itertools.repeat(Sample(events=0, instances=INSTANCES)), 1e-7)
    assert not passed and len(taken) * INSTANCES == pytest.approx(cap(1e-7), abs=INSTANCES) and len(taken) > LEAST_RUNS


def test_one_lucky_event_is_not_enough():
    assert not wait(itertools.chain([Sample(events=1, instances=INSTANCES)], steady(random.Random(1), 0)), 1e-6)[0]


@pytest.mark.parametrize("rate", [None, 0.1])
def test_runs_without_a_chance_have_a_bound_of_their_own(rate):
    def after(runs):
        return itertools.chain([NO_CHANCE] * runs, steady(random.Random(1), 0.1))

    passed, taken = wait(after(MOST_RUNS_WITHOUT_A_CHANCE - 1), rate)
    assert passed and taken[-1].events and not wait(after(MOST_RUNS_WITHOUT_A_CHANCE), rate)[0]

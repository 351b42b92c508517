"""The one way in which a test waits for an outcome that comes by chance. docs/development.md argues for the rule."""

import json
import os
from typing import NamedTuple

from support import count, run

MARGIN = 5  # the events must come at a fifth of the stated rate
LEAST_EVENTS = 10
LEAST_RUNS = 40  # that had a chance, so as to outlast a spell in which the cores show little
MOST_RUNS_WITHOUT_A_CHANCE = 40


class Sample(NamedTuple):
    events: int
    instances: int


NO_CHANCE = Sample(events=0, instances=0)


def cap(rate):
    """The instances that give the least events at the slowest rate that passes."""
    return LEAST_EVENTS * MARGIN / rate


def log(sample, rate):
    if path := os.environ.get("LITMUS_RATES"):
        with open(path, "a") as file:
            print(json.dumps({"use": os.environ["PYTEST_CURRENT_TEST"], "rate": rate, **sample._asdict()}), file=file)


def repeat(attempt, sample_of, rate):
    """Calls `attempt` until its events bear out `rate`, which is in events per instance, and returns the last result.
    That one has an event. With a rate of None, the first result that had a chance will do."""
    events = instances = runs = runs_without_a_chance = 0
    while True:
        result = attempt()
        sample = sample_of(result)
        if not sample.instances:
            runs_without_a_chance += 1
            assert runs_without_a_chance < MOST_RUNS_WITHOUT_A_CHANCE, \
                f"{runs_without_a_chance} runs had no chance; are two cores idle?\n{result}"
            continue
        if rate is None:
            return result
        log(sample, rate)
        events, instances, runs = events + sample.events, instances + sample.instances, runs + 1
        if events >= max(LEAST_EVENTS, instances * rate / MARGIN):
            return result
        assert instances < cap(rate) or runs < LEAST_RUNS, \
            f"{events} events in {instances} instances, where the stated rate gives {instances * rate:.0f}\n{result}"


def until_conclusive(attempt, nothing_shown=4):
    """For a command whose exit status says that the work-groups never ran at the same time."""
    return repeat(attempt, lambda done: Sample(events=0, instances=done.status != nothing_shown), rate=None)


def forbidden(test):
    return Sample(events=count(test, "forbidden"), instances=test["instances"])


def weak(test):
    assert test["verdict"] != "fail", test
    return Sample(events=count(test, "weak"), instances=test["instances"])


def control_hits(test):
    assert test["verdict"] != "fail", test
    return Sample(events=test["control"]["count"], instances=test["control"]["instances"])


def total(kind, tests):
    """The sample of some `test` records, without those that had no chance."""
    assert not [test for test in tests if test["verdict"] in ("error", "skip")], tests
    samples = [NO_CHANCE, *(kind(test) for test in tests if test["verdict"] != "inconclusive")]
    return Sample(*map(sum, zip(*samples)))


def run_until(kind, *arguments, rate, **keywords):
    """Repeats `litmus run` for one kind of event: `forbidden`, `weak` or `control_hits`."""
    def sample_of(done):
        assert done.status not in (2, 3), done
        return total(kind, done.records("test"))

    return repeat(lambda: run(*arguments, **keywords), sample_of, rate)

"""`--confidence`, `--settings` and the tuner, on sound drivers."""

import json
import os
from pathlib import Path

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, count, litmus, planted, run, write
from support.sampling import forbidden, run_until, until_conclusive, weak

MOST = "lag=2048,skew=2048,stress=256,pre_stress=64,stress_lines=64,stress_pattern=2,stride=32,preloads=1,contends=1"
EXTREMES = [
    f"chunk=4096,step=1,occupancy=800,spreads=1,shuffles=1,shares_lines=1,{MOST}",
    f"chunk=1,step=4096,occupancy=25,spreads=0,shuffles=0,shares_lines=0,{MOST}",
    f"chunk=16,step=2,occupancy=100,spreads=0,shuffles=1,shares_lines=0,{MOST}",
]
WALKS = ["trades=1", "trades=0", "trades=1"]
VARIED = ["SB+sc", "IRIW+sc", "Add+rlx", "Inc+1x", "Xor+default.*+int", "MP+fences+local", "SB+wg-barrier+*",
          "SpinLock", "Relay+event+*"]


@pytest.mark.parametrize("words, sightings", [("0.5", 1), ("99%", 7), ("99.9999%", 20)])
def test_a_test_ends_once_its_control_gives_the_confidence(two_cores, words, sightings):
    done = run("SB+sc", "--confidence", words, "--time-per-test", "1h")
    [header], [summary] = done.records("run"), done.records("summary")
    assert done.test["sightings"] >= sightings and done.test["confidence"] >= header["confidence"], done
    assert summary["confident"] == 1 and header["iterations"] == 0


def test_a_control_that_cannot_fire_gets_all_the_time_and_no_confidence(two_cores):
    done = until_conclusive(lambda: run("MP+rel-acq", "--confidence", "0.9", "--time-per-test", "300ms"))
    assert done.test["seconds"] >= 0.3 and done.test["confidence"] == 0 and done.test["evidence"] == "overlap"
    assert done.records("summary")[0]["confident"] == 0 and done.test["control"]["launches"] == done.test["launches"]


def test_a_control_that_fires_on_any_device_gives_no_confidence(two_cores):
    done = run("Relay+event+buffer", "--confidence", "0.9", "--time-per-test", "100ms")
    assert done.test["sightings"] > 0 and done.test["confidence"] == 0 and done.records("summary")[0]["confident"] == 0


def test_the_text_says_how_many_reached_the_confidence(two_cores):
    done = litmus("run", "SB+sc", "Add+rlx", "--confidence", "0.99", "--time-per-test", "1h")
    assert "2 of 2 passes reached a confidence of 99%" in done.out, done


def test_iterations_stay_a_minimum(two_cores):
    assert run("SB+sc", "--confidence", "0.5", "--iterations", "3M").test["instances"] >= 3000000


@pytest.mark.parametrize("words", ["0", "1", "100%", "99", "-0.5", "nan", "", "0.9x", "9%%", "0,9"])
def test_a_bad_confidence(words):
    done = run("SB+sc", f"--confidence={words}")
    assert done.status == 2 and f"not '{words}'" in done.err


@pytest.mark.parametrize("words, cause", [
    ("chunck=64", "no setting 'chunck'; the settings are chunk, step"), ("chunk=65", "takes 1, 2, 4"),
    ("preloads=maybe", "false or true"), ("chunk", "not ''"),
])
def test_bad_settings(words, cause):
    done = run("SB+sc", "--settings", words)
    assert done.status == 2 and cause in done.err, done


def test_fixed_settings_stay_and_the_others_vary():
    test = run("SB+rlx", "--time-per-test", "1s", "--settings",
               "chunk=64, preloads=False,step=1,stride=1,shares_lines=0,contends=0,lag=0,skew=0,trades=0").test
    assert all((used["chunk"], used["preloads"]) == (64, False) for used in test["settings"])
    assert len(test["settings"]) > 1 and sum(used["launches"] for used in test["settings"]) <= test["launches"]


def run_on_two_cores(kind, *arguments, **keywords):
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    return run_until(kind, *arguments, prefix=["taskset", "-c", cores], **keywords).test


# The minimum of instances gives enough launches on a machine of any speed.
LONG_RUN = ["--time-per-test", "2s", "--iterations", "200M"]


def shows_weak_at_length(test):
    return count(test, "weak") > 100000 and test["launches"] > 300


def favours_one_multiplexing(test):
    return shows_weak_at_length(test) and test["folds"]["P0 P1 | P2 P3"] > test["launches"] / 2


def weak_where(holds):
    return lambda test: weak(test) if holds(test) else weak(test)._replace(events=0)


# On two cores, IRIW is weak only where each reader follows a writer on its core: in one multiplexing of twelve.
def test_a_run_by_time_keeps_to_the_multiplexing_that_hits_and_still_tries_the_others(two_cores):
    test = run_on_two_cores(weak_where(favours_one_multiplexing), "IRIW+rel-acq", *LONG_RUN, rate=0.02)
    assert favours_one_multiplexing(test) and len(test["folds"]) == 3, test["folds"]
    assert all(o["launches"] < test["launches"] / 3 for o in test["outcomes"] if o["class"] == "weak")
    assert test["instances"] / 3 < test["repeated_instances"] < test["instances"]


@pytest.mark.parametrize("effort", [["--iterations", "300M"], [*LONG_RUN, "--budget", "1h"]])
@pytest.mark.long
def test_other_runs_draw_every_multiplexing_anew(two_cores, effort):
    test = run_on_two_cores(weak_where(shows_weak_at_length), "IRIW+rel-acq", *effort, rate=5e-4)
    assert shows_weak_at_length(test) and not favours_one_multiplexing(test), test["folds"]
    assert "repeated_instances" not in test


def test_a_resumed_run_remembers_its_repeats():
    arguments = ["SB+rlx", "--iterations", "1k", "--output", "night.jsonl", "--resume"]
    run(*arguments)
    saved = [json.loads(line) for line in Path("night.jsonl").read_text().splitlines()[:2]]
    write("".join(json.dumps(record) + "\n" for record in (saved[0], {**saved[1], "repeated_instances": 7})),
          "night.jsonl")
    assert run(*arguments).test["repeated_instances"] == 7


def test_a_failing_launch_is_not_repeated(two_cores):
    test = run_on_two_cores(forbidden, "IRIW+sc", "--time-per-test", "2s", rate=5e-4, **planted("sc-store"))
    assert 0 < test["failing_launches"] <= max(test["launches"] / 3, 20)


@pytest.mark.parametrize("settings", map(",".join, zip(EXTREMES, WALKS)), ids=["most", "least", "between"])
@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.parametrize("driver", [POCL, RUSTICL, *MORE_DRIVERS])
@pytest.mark.long
@pytest.mark.alone
def test_no_settings_blame_a_sound_driver(driver, layout, settings):
    done = run(*VARIED, "--settings", settings, "--layout", layout, "--iterations", "1k", OCL_ICD_VENDORS=driver)
    assert done.status in (0, 4) and done.tests["Inc+1x"]["instances"] >= 1000, done
    assert len(done.tests["Inc+1x"]["settings"]) == 1

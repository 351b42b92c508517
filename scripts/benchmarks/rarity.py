"""Faults that strike only now and then: how surely a run catches them, and whether a pass's figure is true."""

import argparse
import json
import os
import subprocess
import tempfile
from statistics import median

from .faults import LAYER, chosen_faults, run_under
from .running import RUN, cache_in, run_tests

RARE_FAULTS = ["sc-store-rare", "split-add-rare", "sc-fence-rare", "cas-spurious", "sc-store-line", "split-add-line"]
STRUCK_TESTS = {"SB+sc": "sc-store-rare", "SB+sc+long": "sc-store-rare", "R+sc": "sc-store-rare",
                "Add+rlx": "split-add-rare", "SB+sc-fences": "sc-fence-rare"}
CLEAN_RUNS = 5


def bench_rare(options: argparse.Namespace) -> None:
    options.names = options.names or RARE_FAULTS
    budget = ["--budget", options.budget] if options.budget else []
    missed = []
    for fault in chosen_faults(options):
        with tempfile.TemporaryDirectory() as cache:
            environment = {**cache_in(cache), "FAULT_ONE_IN": str(options.one_in)}
            runs = [run_under(fault, options, arguments=budget, environment=environment) for _ in range(options.runs)]
        times = [run.seconds for run in runs if run.seconds is not None]
        after = f", after a median of {median(times):.1f} s and at most {max(times):.1f} s" if times else ""
        print(f"{fault['name']}: caught in {len(times)} of {len(runs)} runs{after}", flush=True)
        missed += [fault["name"]] * (len(times) < len(runs))
    if missed:
        raise SystemExit(f"bench: some runs missed {', '.join(missed)}")


def times_shown(arguments: list[str], fault: str, one_in: int) -> int:
    environment = {**os.environ, "OPENCL_LAYERS": str(LAYER), "FAULT": fault, "FAULT_ONE_IN": str(one_in)}
    done = subprocess.run([*RUN, *arguments], env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"bench: under '{fault}', litmus exited with {done.returncode}:\n{done.stderr}")
    [test] = (record for record in map(json.loads, done.stdout.splitlines()) if record["type"] == "test")
    return sum(outcome["count"] for outcome in test["outcomes"] if outcome["class"] == "forbidden")


def bench_stated(options: argparse.Namespace) -> None:
    for name, fault in STRUCK_TESTS.items():
        arguments = [name, "--iterations", options.iterations]
        stated = median(run_tests(*arguments)[0].get("rarest_fault", 0) for _ in range(CLEAN_RUNS))
        if not stated:
            print(f"{name}: states no figure")
            continue
        # The layer strikes each of the two threads, so each gets half of the rate.
        shown = [times_shown(arguments, fault, 2 * stated) for _ in range(options.runs)]
        print(f"{name}: states one in {stated:,}; {fault} at that rate was caught in {sum(map(bool, shown))} of "
              f"{len(shown)} runs, and showed a median of {median(shown):g} times", flush=True)

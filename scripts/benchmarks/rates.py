"""Weak outcomes per second, in short pairs: the latency between a virtual machine's cores changes within seconds."""

import argparse
from statistics import geometric_mean, median

from .running import STORE_BUFFERING, Record, records, run_tests

FINALISTS = 3


def weak_per_second(test: Record) -> float:
    return float(sum(o["count"] for o in test["outcomes"] if o["class"] == "weak") / (test["seconds"] or 1))


def print_pairs(what: str, ours: list[float], theirs: list[float], our_name: str, their_name: str) -> float:
    ratios = sorted(a / max(b, 1) for a, b in zip(ours, theirs))
    print(f"{what}, median of {len(ratios)} pairs: {our_name} {median(ours):,.0f}, {their_name} {median(theirs):,.0f}")
    print(f"ratio {median(ratios):.2f} (from {ratios[0]:.2f} to {ratios[-1]:.2f})", flush=True)
    return median(ratios)


def weak_ratio(options: argparse.Namespace) -> float:
    ours: list[float] = []
    theirs: list[float] = []
    for _ in range(options.pairs):
        [test] = run_tests(STORE_BUFFERING, "--time-per-test", f"{options.seconds}s")
        ours.append(weak_per_second(test))
        [result] = records([options.baseline, str(options.seconds / 3)], POCL_AFFINITY="1")
        theirs.append(result["weak_per_second"])
    return print_pairs("weak outcomes per second", ours, theirs, "litmus", "baseline")


def bench_weak(options: argparse.Namespace) -> None:
    print(f"median of {options.runs} runs: ratio {median([weak_ratio(options) for _ in range(options.runs)]):.2f}")


def as_option(settings: Record) -> str:
    return ",".join(f"{name}={int(value)}" for name, value in settings.items() if name != "launches")


def mean_rate(tests: list[Record]) -> float:
    """A test that showed nothing counts as if it had shown one."""
    return geometric_mean(max(weak_per_second(test), 1 / test["seconds"]) for test in tests)


def print_by_test(tuned: list[list[Record]], fixed: list[list[Record]]) -> None:
    for ours, theirs in zip(zip(*tuned), zip(*fixed)):
        print(f"{ours[0]['name']}: ratio {median(mean_rate([a]) / mean_rate([b]) for a, b in zip(ours, theirs)):.2f}")
    print_pairs("geometric mean of weak outcomes per second", list(map(mean_rate, tuned)), list(map(mean_rate, fixed)),
                "tuned", "fixed")


def bench_tuning(options: argparse.Namespace) -> None:
    # A rare weak outcome may need more than the usual instances to show at all.
    names = [test["name"] for test in run_tests("--time-per-test", "150ms") if weak_per_second(test)]

    def run_with(*arguments: str, share: float = 1) -> list[Record]:
        return run_tests(*names, "--time-per-test", f"{options.seconds * share}s", *arguments)

    # The fixed settings to beat are the tuner's own favourites for each test, and the profiles that it starts from.
    tuned = run_with()
    favourites = [as_option(max(test["settings"], key=lambda used: int(used["launches"]))) for test in tuned]
    short_runs = run_tests(*names, "--iterations", "10k")
    profiles = set.intersection(*(set(map(as_option, test["settings"])) for test in short_runs))
    rivals = sorted({*favourites, *profiles})
    print(f"{len(names)} tests show a weak outcome; trying {len(rivals)} fixed settings", flush=True)
    rates: dict[str, list[float]] = {rival: [] for rival in rivals}
    while len(rivals) > FINALISTS:
        for rival in rivals:
            rates[rival].append(mean_rate(run_with("--settings", rival, share=0.25)))
        rivals.sort(key=lambda rival: -geometric_mean(rates[rival]))
        del rivals[max(len(rivals) * 2 // 3, FINALISTS):]

    # Those short runs are noisy, so the best is chosen in hindsight, among several.
    rounds = [(run_with(), {rival: run_with("--settings", rival) for rival in rivals}) for _ in range(options.pairs)]
    best = min(rivals, key=lambda rival: median(mean_rate(ours) / mean_rate(fixed[rival]) for ours, fixed in rounds))
    print(f"the best is {best}")
    print_by_test([ours for ours, _ in rounds], [fixed[best] for _, fixed in rounds])

"""Whether, and how soon, the core suite catches each planted fault."""

import argparse
import json
import math
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .running import LITMUS, ROOT, RUN, Record, cache_in, is_simulated, records

LAYER = ROOT / "build/tests/libfault_layer.so"
LIST_FAULTS = ROOT / "build/tests/list_faults"
NEVER = math.inf
SIMULATED_ITERATIONS = "20k"
GARBLE_RESULTS = ("end-not-drained", "whole-word-written-back")  # so an error catches them too


@dataclass
class FaultyRun:
    """One run of the core suite under a fault."""
    status: int
    seconds: float | None  # until the first forbidden outcome that no known bug explains
    failed: list[str]
    complaints: str


@contextmanager
def busy_processes(count: int) -> Iterator[None]:
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def planted(fault: Record) -> dict[str, str]:
    layer = {} if fault["kind"] == "machine" else {"OPENCL_LAYERS": str(LAYER)}
    return {**layer, fault["variable"]: fault["name"]}


def is_meant_for_device(fault: Record, options: argparse.Namespace) -> bool:
    return bool(fault["exhibitable"]) != is_simulated(options.device)


def run_under(fault: Record | None, options: argparse.Namespace, program: str = LITMUS,
              excused: Collection[str] = (), arguments: Collection[str] = (),
              environment: dict[str, str] | None = None) -> FaultyRun:
    """From a cold start, unless the environment names a cache. A failure of an excused test is not the fault's."""
    seconds = None
    failed: list[str] = []
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as complaints:
        environment = {**os.environ, **(planted(fault) if fault else {}), **cache_in(cache), **(environment or {})}
        command = [program, *RUN[1:], *arguments, *(["--layout", options.layout] if options.layout else []),
                   *(["--iterations", SIMULATED_ITERATIONS] if is_simulated(options.device) else [])]
        start = time.monotonic()
        with busy_processes(options.busy), subprocess.Popen(command, env=environment, stdout=subprocess.PIPE,
                                                            stderr=complaints, text=True) as litmus:
            for record in map(json.loads, litmus.stdout or ()):
                if (record["type"] not in ("progress", "test") or record["verdict"] != "fail" or "known_bug" in record
                        or record["name"] in excused):
                    continue
                if not failed:
                    seconds = time.monotonic() - start
                    if fault and not options.whole:
                        litmus.send_signal(signal.SIGINT)
                if record["name"] not in failed:
                    failed.append(record["name"])
        complaints.seek(0)
        return FaultyRun(litmus.returncode, seconds, failed, complaints.read())


def chosen_faults(options: argparse.Namespace) -> list[Record]:
    # The loader passes over a missing layer in silence, and every fault would seem to be missed.
    for path in (LAYER, LIST_FAULTS):
        if not path.exists():
            raise SystemExit(f"bench: '{path}' is missing; run scripts/build")
    faults = {fault["name"]: fault for fault in records([str(LIST_FAULTS)])}
    for name in options.names:
        if name not in faults:
            raise SystemExit(f"bench: unknown fault '{name}'; '{LIST_FAULTS}' prints the names")
    kinds = [options.kind, *(faults[name]["kind"] for name in options.names)]
    if not is_simulated(options.device):
        if "machine" in kinds:
            raise SystemExit("bench: a fault of the machine needs '--device sim', before 'faults'")
        faults = {name: fault for name, fault in faults.items() if fault["kind"] != "machine"}
    chosen = [faults[name] for name in options.names] or [
        f for f in faults.values()
        if (is_meant_for_device(f, options) or options.all) and not f["hunted"] and options.kind in (None, f["kind"])]
    if options.sample is None or options.sample >= len(chosen):
        return chosen
    if options.sample < 1:
        raise SystemExit("bench: --sample takes 1 or more")
    # The list is by kind, so the middles of equal parts keep the kinds' shares.
    return [chosen[(2 * n + 1) * len(chosen) // (2 * options.sample)] for n in range(options.sample)]


def print_medians(title: str, pairs: list[tuple[float, float]]) -> None:
    if not pairs:
        print(f"{title}: none")
        return
    own, other = (statistics.median(times) for times in zip(*pairs))
    ratio = "no ratio" if own == other == NEVER else f"ratio {own / other:.2f}"
    print(f"{title} ({len(pairs)}): median {in_seconds(own)}, beside {in_seconds(other)}, {ratio}")


def in_seconds(seconds: float) -> str:
    return "never" if seconds == NEVER else f"{seconds:.1f} s"


def compare_builds(faults: list[Record], options: argparse.Namespace) -> None:
    programs = [LITMUS, options.beside]
    if not shutil.which(options.beside):
        raise SystemExit(f"bench: cannot run '{options.beside}'")
    # An older build does not name the driver's known bugs.
    excused = []
    for program in programs:
        sound = run_under(None, options, program)
        if sound.status not in (0, 1):
            raise SystemExit(f"bench: without a fault, '{program}' exited with {sound.status}:\n{sound.complaints}")
        print(f"without a fault, '{program}' fails {', '.join(sound.failed) or 'nothing new'}", flush=True)
        excused.append(sound.failed)
    width = max(len(name) for name in ["fault", *(fault["name"] for fault in faults)])
    print(f"{'fault':{width}}  {'this':>7}  {'other':>7}  first failing tests")
    pairs = []
    for number, fault in enumerate(faults):
        turns = (0, 1) if number % 2 else (1, 0)
        runs = {side: run_under(fault, options, programs[side], excused[side]) for side in turns}
        own, other = (runs[side].seconds or NEVER for side in (0, 1))
        pairs.append((own, other))
        tests = "  ".join(runs[side].failed[0] if runs[side].failed else "-" for side in (0, 1))
        print(f"{fault['name']:{width}}  {in_seconds(own):>7}  {in_seconds(other):>7}  {tests}", flush=True)
    print()
    print_medians("faults that both catch", [pair for pair in pairs if NEVER not in pair])
    print_medians("all faults, with a miss as never", pairs)


def bench_faults(options: argparse.Namespace) -> None:
    faults = chosen_faults(options)
    if options.beside:
        compare_builds(faults, options)
        return
    width = max(len(name) for name in ["fault", *(fault["name"] for fault in faults)])

    def row(name: str, kind: str, result: str, seconds: str, failed: str, remark: str) -> None:
        count = f"  {failed:>6}" if options.whole else ""
        print(f"{name:{width}}  {kind:9}  {result:6}  {seconds:>7}{count}  {remark}".rstrip(), flush=True)

    row("fault", "kind", "result", "seconds", "failed", "first failing test")
    tried: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    missed = []
    for fault in faults:
        result = run_under(fault, options)
        is_due = fault["exhibitable"] or is_simulated(options.device)
        group = fault["kind"] if is_due else "not exhibitable on a CPU"
        tried[group] += 1
        if result.status == 1 and result.failed:
            caught[group] += 1
            row(fault["name"], fault["kind"], "caught", f"{result.seconds:.1f}", str(len(result.failed)),
                result.failed[0])
            continue
        if result.status == 3 and fault["name"] in GARBLE_RESULTS:
            caught[group] += 1
            row(fault["name"], fault["kind"], "error", "-", "0", "(it garbles the harness's results too)")
            continue
        last_words = "".join(result.complaints.splitlines()[-1:])
        remark = f"exit status {result.status}: {last_words}" if result.status else "" if is_due else fault["reason"]
        row(fault["name"], fault["kind"], "missed", "-", "0", f"({remark})" if remark else "")
        if is_due:
            missed.append(fault["name"])
    print()
    for group in tried:
        print(f"{group}: {caught[group]} of {tried[group]} caught")
    if missed:
        raise SystemExit(f"bench: missed {', '.join(missed)}")

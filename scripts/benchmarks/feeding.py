"""What a launch costs besides its kernels, as the layer's meter sees it from between litmus and the driver."""

import argparse
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .running import ROOT, RUN

# Two and four work-groups, final values, a dictionary, one work-group, barriers, and waits.
TESTS = ["SB+rlx", "IRIW+rlx", "Add+rlx", "SB+sc+long", "MP+fences+local", "SB+barrier+wg", "SpinLock"]
GPU = {"FAULT_TYPE": "4", "FAULT_MAX_COMPUTE_UNITS": "32"}
INCONCLUSIVE = 4
ENOUGH_LAUNCHES = 4
HEADINGS = ["instances", "bytes of results", "more bytes", "ns: no command", "no kernel queued", "none running",
            "% running"]


@dataclass
class Launch:
    instances: int
    results: int
    read: int = 0
    # Nanoseconds, of which the first three lie before or between its kernels.
    starved: int = 0
    unqueued: int = 0
    idle: int = 0
    running: int = 0


def read_meter(log: Path) -> list[Launch]:
    launches: list[Launch] = []
    commands = []
    for kind, *words in map(str.split, log.read_text().splitlines()):
        first, *rest = map(int, words)
        if kind == "plan":
            launches.append(Launch(first, rest[0]))
        elif kind == "read":
            launches[-1].read += first
        else:
            commands.append((rest, kind, first))
    starved = last_end = kernel_end = 0
    for (queued, start, end), kind, plan in sorted(commands):
        starved += max(queued - last_end, 0)
        last_end = max(last_end, end)
        if kind == "kernel":
            launch = launches[plan - 1]
            launch.starved += starved
            launch.unqueued += max(queued - kernel_end, 0)
            launch.idle += max(start - kernel_end, 0)
            launch.running += end - start
            starved, kernel_end = 0, end
    # The first belongs to the build, and plays nothing. The second waits for the trial to start.
    return launches[2:]


def measure(name: str, options: argparse.Namespace) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        fixed = ["--settings", options.settings] if options.settings else []
        layer = {"OPENCL_LAYERS": str(ROOT / "build/tests/libfault_layer.so"), "FAULT_METER": str(log)}
        done = subprocess.run([*RUN, name, f"--layout={options.layout}", f"--time-per-test={options.seconds}s", *fixed],
                              env={**os.environ, **layer, **(GPU if options.as_gpu else {})}, capture_output=True)
        if done.returncode not in (0, INCONCLUSIVE):
            raise SystemExit(f"bench: '{name}' exited with {done.returncode}:\n{done.stderr.decode()}")
        launches = read_meter(log)
    sizes = [launch.instances for launch in launches]
    # Where a device is too slow for large launches, its usual ones count.
    least = options.large if sum(size >= options.large for size in sizes) >= ENOUGH_LAUNCHES else median(sizes)
    large = [launch for launch in launches if launch.instances >= least]
    instances = sum(launch.instances for launch in large)
    results = sum(launch.instances * launch.results for launch in large)
    idle = sum(launch.idle for launch in large)
    running = sum(launch.running for launch in large)
    return [instances / len(large), results / instances, (sum(launch.read for launch in large) - results) / instances,
            sum(launch.starved for launch in large) / instances, sum(launch.unqueued for launch in large) / instances,
            idle / instances, 100 * running / (running + idle)]


def bench_feed(options: argparse.Namespace) -> None:
    print(f"the mean size of the large launches, and what each instance costs there; median of {options.repeats} runs")
    print(f"{'':16}", *(f"{heading:>16}" for heading in HEADINGS))
    for name in options.tests or TESTS:
        size, *rest = map(median, zip(*(measure(name, options) for _ in range(options.repeats))))
        print(f"{name:16} {size:16,.0f}", *(f"{figure:16.2f}" for figure in rest), flush=True)

"""Time and memory."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .kernels import KERNELS
from .running import LITMUS, RUN, STORE_BUFFERING, Record, cache_in

SAMPLE_SECONDS = 0.5

CL_FILES = Path(__file__).resolve().parents[2] / "tests/kernels"
SUM = "--arg in[16384] --arg out[64] --arg tmp[256]"
# The file, the options and the exit status.
LAUNCHES = {
    "reduction.cl over 64 work-items": ("reduction.cl", f"--groups 1 --local 64 {SUM}", 0),
    "the same without its barrier": ("reduction_broken.cl", f"--groups 1 --local 64 {SUM}", 0),
    "refusing 16,384 work-items": ("reduction.cl", f"--groups 64 --local 256 {SUM}", 2),
    "refusing a search that is too long": (
        "grid_barrier.cl", "--groups 16 --local 4 --arg arrived[1] --arg data[64] --arg out[64]", 2),
}


@dataclass
class Cost:
    seconds: float
    mebibytes: float  # of all processes together, at the highest sample
    summary: Record

    def __str__(self) -> str:
        return (f"{self.seconds:.1f} s, {self.mebibytes:.0f} MiB, {self.summary['instances']:,} instances, "
                f"{self.summary['verdicts']}, evidence {self.summary['evidence']}")


def resident_mebibytes(session: int) -> float:
    listing = subprocess.run(["ps", "-o", "rss=", "-s", str(session)], capture_output=True, text=True).stdout
    return sum(map(int, listing.split())) / 1024


def measure(cache: str, *arguments: str) -> Cost:
    samples = [0.0]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as complaints:
        start = time.monotonic()
        litmus = subprocess.Popen([*RUN, *arguments], env={**os.environ, **cache_in(cache)}, stdout=output,
                                  stderr=complaints, start_new_session=True)
        try:
            while litmus.poll() is None:
                samples.append(resident_mebibytes(litmus.pid))
                with suppress(subprocess.TimeoutExpired):
                    litmus.wait(min(SAMPLE_SECONDS, (time.monotonic() - start) / 10))
        finally:
            litmus.kill()
        seconds = time.monotonic() - start
        output.seek(0)
        complaints.seek(0)
        if litmus.returncode != 0:
            raise SystemExit(f"bench: litmus exited with {litmus.returncode}:\n{complaints.read()}")
        return Cost(seconds, max(samples), json.loads(output.readlines()[-1]))


def bench_suite(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as cache:
        for state in ["cold", *["warm"] * options.warm]:
            cost = measure(cache, "--suite", options.suite, *(["--layout", options.layout] if options.layout else []))
            print(f"{options.suite} suite, {state}: {cost}", flush=True)


def bench_memory(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as cache:
        measure(cache, STORE_BUFFERING)
        costs = []
        for instances in ("10M", "10G"):
            costs.append(measure(cache, STORE_BUFFERING, "--iterations", instances))
            print(f"{instances}: {costs[-1]}", flush=True)
    print(f"ratio of memory {costs[1].mebibytes / costs[0].mebibytes:.2f}")


def bench_scaling(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([LITMUS, "gen", "--output", f"{folder}/tests"], check=True, capture_output=True)
        files = sorted(map(str, Path(folder).glob("tests/*/*.litmus")))
        many = [files[n * len(files) // (10 * options.tests)] for n in range(min(10 * options.tests, len(files)))]
        costs = []
        for tests in (many[::10], many):
            costs.append(measure(f"{folder}/cache-{len(tests)}", *tests))
            print(f"{len(tests)} tests, cold: {costs[-1]}", flush=True)
    print(f"ratio of time {costs[1].seconds / costs[0].seconds:.1f}")


def time_check(path: str, model: str, repeats: int, launch: str = "", status: int = 0) -> str:
    times = []
    for _ in range(repeats):
        start = time.monotonic()
        done = subprocess.run([LITMUS, "check", "--model", model, "--format", "json", path, *launch.split()],
                              capture_output=True, text=True)
        if done.returncode != status:
            raise SystemExit(f"{path}: exit status {done.returncode}\n{done.stderr}")
        times.append(time.monotonic() - start)
    return f"{statistics.median(times) * 1000:.0f} ms under {model}, median of {repeats}"


def bench_check(options: argparse.Namespace) -> None:
    for path in options.tests:
        print(f"{path}: {time_check(path, options.model or 'rc11', options.repeats)}")
    if options.tests:
        return
    for name, text in KERNELS.items():
        with tempfile.NamedTemporaryFile("w", suffix=".litmus") as file:
            print(text, file=file, flush=True)
            print(f"{name}: {time_check(file.name, options.model or 'opencl', options.repeats)}")
    for name, (path, launch, status) in LAUNCHES.items():
        print(f"{name}: {time_check(str(CL_FILES / path), options.model or 'opencl', options.repeats, launch, status)}")

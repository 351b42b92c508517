"""How fast a hunt judges tests, and how soon it hands over a bug."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from .costs import resident_mebibytes
from .running import LITMUS, ROOT, Record, cache_in

SAMPLE_SECONDS = 1.0


def statements_of(test: Record) -> int:
    lines = [line.strip() for line in test["source"].splitlines() if line.startswith("  ")]
    return sum(not line.startswith("}") for line in lines)


def hunt(seed: int, options: argparse.Namespace, folder: Path) -> None:
    planted = {"OPENCL_LAYERS": str(ROOT / "build/tests/libfault_layer.so"), "FAULT": options.fault}
    command = [LITMUS, "hunt", f"--seed={seed}", f"--budget={options.budget}", f"--output={folder}", "--format=json",
               f"--device={options.device}"]
    start = time.monotonic()
    tests, sampled = 0, 0.0
    first = ""
    memory: list[float] = []
    with subprocess.Popen(command, env={**os.environ, **cache_in(str(folder)), **(planted if options.fault else {})},
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True) as litmus:
        for record in map(json.loads, litmus.stdout or []):
            now = time.monotonic() - start
            tests += record["type"] == "test" and not record.get("reduced")
            if now > sampled + SAMPLE_SECONDS:
                memory.append(resident_mebibytes(litmus.pid))
                sampled = now
            is_reduced = record.get("reduced") and "not fully reduced" not in record["source"]
            if is_reduced and not first and not (options.fault and "known_bug" in record):
                first = f"{record['finding']} after {now:.0f} s, in {statements_of(record)} statements"
                first += f" ({record.get('traits')})" if options.fault else ""
                if options.first:
                    litmus.terminate()
    seconds = time.monotonic() - start
    if not tests:
        raise SystemExit(f"bench: the hunt judged no test, and exited with {litmus.returncode}")
    halves = [max(half, default=0) for half in (memory[:len(memory) // 2], memory[len(memory) // 2:])]
    print(f"seed {seed}: {tests} tests in {seconds:.0f} s, {tests / seconds:.1f} a second; {halves[0]:.0f} MiB in the "
          f"first half, {halves[1]:.0f} in the second; {len(list(folder.glob('*.litmus')))} findings"
          f"{', the first ' if first else ''}{first}", flush=True)


def bench_hunt(options: argparse.Namespace) -> None:
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as folder:
            hunt(seed, options, Path(folder))

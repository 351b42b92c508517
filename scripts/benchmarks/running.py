"""Runs litmus, and reads its records."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LITMUS = str(ROOT / "build/bin/litmus")
RUN = [LITMUS, "run", "--format", "json", "--output", os.devnull]
STORE_BUFFERING = str(ROOT / "litmus/store-buffering/SB+rlx.litmus")

Record = dict[str, Any]


def records(command: list[str], **environment: str) -> list[Record]:
    done = subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"bench: '{command[0]}' exited with {done.returncode}:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def is_simulated(device: str) -> bool:
    return device.lower().partition(":")[0] == "sim"


def choose_device(word: str) -> None:
    RUN.append(f"--device={word}")
    if is_simulated(word):
        print("the device is simulated, so these figures say nothing about hardware", flush=True)


def run_tests(*arguments: str) -> list[Record]:
    return [record for record in records([*RUN, *arguments]) if record["type"] == "test"]


def cache_in(folder: str) -> dict[str, str]:
    """The environment that moves a driver's cache of compiled programs."""
    return {"POCL_CACHE_DIR": folder, "XDG_CACHE_HOME": folder}

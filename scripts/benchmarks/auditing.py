"""The audit of the core suite, with the GPU compilers that need no GPU."""

import argparse
import json
import os
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterable
from glob import glob
from typing import NamedTuple

from .running import LITMUS, Record

AMD_LIBRARIES = next(iter(glob("/usr/lib/*/amdgcn/bitcode")), "/usr/lib/amdgcn/bitcode")
AMD = ("-cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=gfx1030 -mcode-object-version=4 "
       f"--rocm-device-lib-path={AMD_LIBRARIES}")
NVIDIA_LIBRARY = "/usr/lib/clc/nvptx64--nvidiacl.bc"


class Compiler(NamedTuple):
    clang: str
    target: str
    library: str = ""
    translator: str = ""

    def command(self, options: str = "") -> str:
        clang = f"{self.clang} {self.target} -O2 {options} -c -emit-llvm {{in}} -o"
        return f"{clang} - | {self.translator} - -o {{out}}" if self.translator else f"{clang} {{out}}"

    def missing(self) -> list[str]:
        programs = [name for name in (self.clang, self.translator) if name and not shutil.which(name)]
        return programs + [self.library] * bool(self.library and not os.path.exists(self.library))


COMPILERS = {
    "amd-19": Compiler("clang-19", AMD, AMD_LIBRARIES),
    "amd-15": Compiler("clang-15", AMD, AMD_LIBRARIES),
    "spir-v": Compiler("clang-15", "-cl-std=CL2.0 -target spir64", translator="llvm-spirv-15"),
    "spir": Compiler("clang-19", "-cl-std=CL2.0 -target spir64"),
    "nvidia": Compiler("clang-15", "-target nvptx64--nvidiacl -Xclang -mlink-bitcode-file -Xclang " + NVIDIA_LIBRARY,
                       NVIDIA_LIBRARY),
}


def share_read(results: Iterable[Record]) -> float:
    """Of the tests that the compiler accepts, those that are kept or broken."""
    verdicts = Counter(result["verdict"] for result in results)
    read = verdicts["kept"] + verdicts["broken"]
    return read / max(read + verdicts["unread"] + verdicts["racy"], 1)


def time_audit(name: str, *arguments: str) -> None:
    start = time.monotonic()
    done = subprocess.run([LITMUS, "audit", "--format", "json", "--output", os.devnull, *arguments],
                          env={**os.environ, "POCL_KERNEL_CACHE": "0"}, capture_output=True, text=True)
    seconds = time.monotonic() - start
    results = [record for record in map(json.loads, done.stdout.splitlines()) if record["type"] == "audit"]
    if not results:
        raise SystemExit(f"bench: litmus exited with {done.returncode}:\n{done.stderr}")
    counts = Counter(result["verdict"] for result in results)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    print(f"{name}: {seconds:.1f} s, {share_read(results):.1%} read; {verdicts}", flush=True)


def bench_audit(options: argparse.Namespace) -> None:
    for name in options.compilers or [*COMPILERS, "device"]:
        if name == "device":
            time_audit(f"device {options.device}", "--suite", options.suite, "--device", options.device)
        elif name not in COMPILERS:
            raise SystemExit(f"bench: there is no compiler '{name}'; it takes {', '.join(COMPILERS)} and device")
        elif missing := COMPILERS[name].missing():
            print(f"{name}: this machine lacks {' and '.join(missing)}")
        else:
            time_audit(name, "--suite", options.suite, "--compiler", COMPILERS[name].command())

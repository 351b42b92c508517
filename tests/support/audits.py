"""Compilers for `litmus audit`, sound and otherwise."""

import shlex

from benchmarks.auditing import AMD
from support import litmus


def spir(language="2.0", options="", source="{in}"):
    """Bitcode that still calls the built-ins."""
    return f"clang-15 -cl-std=CL{language} -target spir64 -O2 -c -emit-llvm {options} {source} -o {{out}}"


def amd(version=19, options=""):
    return f"clang-{version} {AMD} -O2 -S -emit-llvm {options} {{in}} -o {{out}}"


SPIR = spir()
SPIRV = "clang-15 -cl-std=CL2.0 -target spir64 -O2 -c -emit-llvm {in} -o - | llvm-spirv-15 - -o {out}"


def editing(script):
    """A compiler whose fault is this script of sed."""
    return f"sed -E {shlex.quote(script)} {{in}} > {{out}}.cl && {spir(source='{out}.cl')}"


def audit(compiler, *arguments, **keywords):
    return litmus("audit", "--compiler", compiler, "--format", "json", *arguments, **keywords)


def audited(done):
    return {record["name"]: record for record in done.records("audit")}


def verdicts(done):
    return {name: record["verdict"] for name, record in audited(done).items()}

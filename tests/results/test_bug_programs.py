"""Each program in results/bugs, on each real driver, against the table of versions in its report."""

import functools
import os
import re
import shutil
import subprocess

import pytest

from benchmarks.auditing import AMD_LIBRARIES
from support import BUGS, MORE_DRIVERS, POCL, RUSTICL, Done, litmus

ENTRIES = sorted(path.parent.name for path in BUGS.glob("*/bug.c"))
STATUSES = {"affected": {1}, "sound": {0, 2}, "lacks the feature": {2}}


def versions(entry):
    """The result that the report lists for each platform and driver version."""
    rows = re.findall(r"^\| `(.+?)` \| `(.+?)` \| (.+?) \|", report_table(entry), re.MULTILINE)
    return {(platform, version): result for platform, version, result in rows}


def report_table(entry):
    table = re.search(r"^\| platform \| driver version \| result \|.*\n(\|.*\n)+",
                      (BUGS / entry / "README.md").read_text(), re.MULTILINE)
    assert table, f"the report of {entry} has no table of versions"
    return table[0]


def waits_for_an_outcome(entry):
    return "BUG_SECONDS" in (BUGS / entry / "bug.c").read_text()


@functools.cache
def identity(driver):
    device = litmus("devices", "--format", "json", OCL_ICD_VENDORS=driver).records("device")[0]
    return device["platform"], device["driver"]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")

    @functools.cache
    def program(entry):
        subprocess.run(["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", BUGS / entry / "bug.c", "-o", folder / entry,
                        "-lOpenCL"], check=True)
        return folder / entry

    return program


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_report_names_an_affected_version_and_is_in_the_index(entry):
    results = set(versions(entry).values())
    assert "affected" in results and results <= STATUSES.keys()
    assert f"({entry}/README.md)" in (BUGS / "README.md").read_text()


@pytest.mark.parametrize("driver", [POCL, RUSTICL, *MORE_DRIVERS])
@pytest.mark.parametrize("entry", [pytest.param(entry, marks=[pytest.mark.alone] if waits_for_an_outcome(entry) else [])
                                   for entry in ENTRIES])
@pytest.mark.slow
def test_a_program_sees_its_bug_on_the_affected_versions_only(request, build, entry, driver):
    program = build(entry)
    result = versions(entry).get(identity(driver))
    if result is None:
        pytest.skip(f"the report of {entry} does not list {' '.join(identity(driver))}")
    if waits_for_an_outcome(entry):
        request.getfixturevalue("two_cores")
    # Such a program stops at the first sighting, so only a sound driver takes all its time.
    environment = {**os.environ, "OCL_ICD_VENDORS": driver, "BUG_SECONDS": "120" if result == "affected" else "2"}
    done = Done(subprocess.run([program], env=environment, capture_output=True, encoding="utf-8", timeout=300))
    assert done.status in STATUSES[result], done


@pytest.mark.parametrize("kernel", sorted(BUGS.glob("*/bug.cl")), ids=lambda kernel: kernel.parent.name)
def test_a_kernel_loses_its_instruction_with_the_affected_compilers_only(kernel):
    report = (kernel.parent / "README.md").read_text()
    results = dict(re.findall(r"^\| `(clang-\d+)` \| (\w+) \|", report, re.MULTILINE))
    assert set(results.values()) == {"affected", "sound"}
    if not all(map(shutil.which, results)) or not os.path.isdir(AMD_LIBRARIES):
        pytest.skip(f"this machine lacks rocm-device-libs or one of {', '.join(results)}")
    options = re.search(r"^clang-\d+ (.*?)\n```", report, re.MULTILINE | re.DOTALL)[1]
    options = re.sub(r"(?<=--rocm-device-lib-path=)\S+", AMD_LIBRARIES, options)
    instruction = kernel.read_text().splitlines()[0].removeprefix("// Right IR holds: ")
    for compiler, result in results.items():
        code = subprocess.check_output(f"{compiler} {options}", shell=True, cwd=kernel.parent, text=True)
        assert (instruction in code) == (result == "sound"), code

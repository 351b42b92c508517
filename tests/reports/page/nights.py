"""Two real nights on pocl and rusticl.

On Monday, pocl subtracts wrongly. On Tuesday that is mended, but its seq_cst stores are too weak, and rusticl crashes
on a test that pocl does not run. One of Monday's failures runs too briefly to count as fixed.
"""

from typing import NamedTuple

from support import RUSTICL, faulty, litmus, planted, run, write
from support.sampling import NO_CHANCE, forbidden, repeat

FAILED = ["SB+sc", "SB+sc+long"]
FIXED, NOT_SEEN = "Values+sub+rlx+mixed+int", "Values+sub+rlx+mixed+uint"
CRASHED, INCONCLUSIVE, WITHOUT_CONTROL = "Values+xor+rlx+mixed+int", "MP+plain+1x+wg", "MP+rlx"
COMMON = [*FAILED, FIXED, INCONCLUSIVE, WITHOUT_CONTROL]
MONDAY, TUESDAY = "2030-01-07", "2030-01-08"


class Nights(NamedTuple):
    page: str
    text: str  # the same report for the terminal
    pocl: dict  # Tuesday's records, by name
    devices: list  # the records of pocl and rusticl

    def title(self, device):
        return "{platform} / {name}".format(**self.devices[device])


def rarer_failure(done):
    tests = done.tests
    if "inconclusive" in (tests[name]["verdict"] for name in [*FAILED, WITHOUT_CONTROL]):
        return NO_CHANCE
    return min(forbidden(tests[name]) for name in FAILED)


def run_nights(folder):
    def on(night, *arguments, **environment):
        return run(*arguments, "--label", f"night={night}", **environment)

    before, after = ["--label", "commit=1a2b3c"], ["--label", "commit=4d5e6f"]
    runs = {
        "monday/pocl": on(MONDAY, *COMMON, NOT_SEEN, *before, "--iterations", "100k", **planted("sub-returns-new")),
        "monday/rusticl": on(MONDAY, *COMMON, "--iterations", "10k", OCL_ICD_VENDORS=RUSTICL),
        "tuesday/pocl": repeat(lambda: on(TUESDAY, *COMMON, *after, "--iterations", "200k", **planted("sc-store")),
                               rarer_failure, rate=0.02),
        "tuesday/pocl-brief": on(TUESDAY, NOT_SEEN, *after, "--iterations", "1k"),
        "tuesday/rusticl": on(TUESDAY, *COMMON, CRASHED, "--iterations", "10k", OCL_ICD_VENDORS=RUSTICL,
                              **faulty(build="crash", when="atomic_fetch_xor_explicit")),
    }
    for name, done in runs.items():
        write(done.out, folder / f"{name}.jsonl")
    report = ["report", folder / "tuesday", "--baseline", folder / "monday"]
    assert litmus(*report, "--format", "html", "--output", folder / "report.html").status == 1
    return Nights(folder / "report.html", litmus(*report).out, runs["tuesday/pocl"].tests,
                  [runs[f"tuesday/{name}"].records("run")[0]["device"] for name in ("pocl", "rusticl")])

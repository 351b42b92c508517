"""Random rewrites of core tests add no outcome and no race, and sound drivers pass them."""

import re
import subprocess
from pathlib import Path

import pytest

from support import BUILD, MORE_DRIVERS, POCL, assert_only_known_bugs, litmus, run

REWRITES = {"dead-code", "branch", "arms", "jump", "loop", "helper", "operand", "index", "result", "copy", "order",
            "wider", "runtime", "cast", "fence", "extra-load", "extra-update", "store-as-exchange", "load-as-update",
            "barrier"}


def mutants(count, seed, *more, folder="mutants"):
    Path(folder).mkdir()
    subprocess.run([BUILD / "tests/mutants", folder, str(count), str(seed), *more], check=True)
    return folder


def checked_beside_originals(folder):
    records = litmus("check", "--format", "json", folder).records("check")
    names = [record["name"].rpartition("~")[0] for record in records]
    originals = {record["name"]: record for record in litmus("check", "--format", "json", *set(names)).records("check")}
    return [(record, originals[name]) for record, name in zip(records, names)]


@pytest.mark.parametrize("count, seed", [(500, 1), pytest.param(3000, 2, marks=pytest.mark.long)])
@pytest.mark.slow
def test_a_mutant_allows_nothing_new(count, seed):
    pairs = checked_beside_originals(mutants(count, seed))
    assert len(pairs) == count
    made = set()
    for mutant, original in pairs:
        text = Path(mutant["file"]).read_text()
        made.update(re.search(r'Rewrites: (.*)\."', text)[1].split(", "))
        assert mutant["hash"] != original["hash"], text
        assert all(mutant[flaw] <= original[flaw] for flaw in ["race", "hangs", "incomplete"]), text
        assert mutant["states"] and set(mutant["states"]) <= set(original["states"]), text
        assert set(mutant["disputed"]) <= {*original["states"], *original["disputed"]}, text
    assert made == REWRITES
    # Rewrites that add ordering hide what a test asks, so they must be rare.
    assert sum(mutant["states"] != original["states"] for mutant, original in pairs) < count / 10


def test_a_mutant_needs_only_what_is_offered():
    for mutant, original in checked_beside_originals(mutants(200, 3, "minimal")):
        assert set(mutant["needs"]) <= set(original["needs"]), Path(mutant["file"]).read_text()


def test_the_seed_decides():
    first, again, other = ({path.name: path.read_text() for path in Path(mutants(30, seed, folder=folder)).iterdir()}
                           for seed, folder in [(4, "first"), (4, "again"), (5, "other")])
    assert first == again != other


@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
@pytest.mark.long
@pytest.mark.alone
def test_a_sound_driver_passes_mutants(driver):
    done = run(mutants(12, 6), "--iterations", "2k", OCL_ICD_VENDORS=driver)
    verdicts = [test["verdict"] for test in assert_only_known_bugs(done, needs_evidence=False).values()]
    assert len(verdicts) - verdicts.count("skip") >= 6, done

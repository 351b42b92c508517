"""What must hold for any program, on seeded random ones."""

import subprocess

import pytest

from support import BUILD, MORE_DRIVERS, POCL, ROOT, litmus, run, write
from support.random_programs import (disguise, interleavings, random_program, rereading_program, state_text, text,
                                     with_barriers)
from support.random_synchronisation import broadcast_program, synchronising_program, ticket_program

PROGRAMS = [random_program(seed) for seed in range(400)]
REREADING = [rereading_program(seed) for seed in range(2000, 2200)]
MODELS = ["opencl", "opencl-scoped-sc", "c11", "rc11", "sc"]


def write_all(programs, folder):
    return [write(text(program, f"random{i}"), f"{folder}/{i:04}.litmus") for i, program in enumerate(programs)]


def check_all(programs, folder, model):
    done = litmus("check", "--format", "json", "--model", model, *write_all(programs, folder))
    assert done.status == 0, done
    assert len(done.records("check")) == len(programs)
    return done.records("check")


def test_sc_equals_an_interleaving_interpreter():
    for program, record in zip(PROGRAMS, check_all(PROGRAMS, "sc", "sc")):
        assert record["states"] == interleavings(program), text(program, "t")


@pytest.mark.slow
def test_pruning_and_reprinting_change_nothing():
    past_the_naive_limit = {"retry", "Deque-take", "Deque-take+broken", "Barrier+break", "Barrier+nested",
                            "Barrier+tree-sum"}
    written = [*ROOT.glob("tests/run/kernels/*"), *ROOT.glob("litmus/*/*.litmus")]
    files = [*write_all(PROGRAMS + REREADING, "random"),
             *(path for path in written if path.stem not in past_the_naive_limit)]
    assert subprocess.check_output([BUILD / "tests/cross_check", *files], text=True) == f"{len(files)} agree\n"


def test_no_reduction_changes_what_waits_locks_and_retries_can_do():
    past_the_naive_limit = {15, 31, 180}
    files = [write(synchronising_program(seed), f"random/{seed}.litmus")
             for seed in range(200) if seed not in past_the_naive_limit]
    assert subprocess.check_output([BUILD / "tests/cross_check", *files], text=True) == f"{len(files)} agree\n"
    records = litmus("check", "--format", "json", *files).records("check")
    assert all(sum(record[key] for record in records) >= 5 for key in ("race", "hangs")), "the programs are too dull"


@pytest.mark.parametrize("program", [ticket_program, broadcast_program])
def test_the_savings_of_a_large_test_change_nothing(program):
    files = [write(program(seed), f"random/{seed}.litmus") for seed in range(100)]
    assert subprocess.check_output([BUILD / "tests/cross_check", *files], text=True) == f"{len(files)} agree\n"


@pytest.mark.parametrize("model", MODELS)
def test_renaming_and_reordering_only_rename_the_outcomes(model):
    disguises = [disguise(program) for program in PROGRAMS]
    others = check_all([other for other, _ in disguises], "disguised", model)
    for (_, names), record, other in zip(disguises, check_all(PROGRAMS, "plain", model), others):
        assert record["race"] == other["race"], record["file"]
        for key in ("states", "disputed"):
            renamed = [state_text((names[name], value) for name, value in (b.split("=") for b in state.split()))
                       for state in record[key]]
            assert sorted(renamed) == other[key], record["file"]


@pytest.mark.parametrize("programs", [PROGRAMS, REREADING], ids=["any", "rereading"])
def test_a_race_free_program_allows_every_interleaving_and_often_more(programs):
    weak = racy = 0
    for program, record in zip(programs, check_all(programs, "opencl", "opencl")):
        racy += record["race"]
        if not record["race"]:
            assert set(interleavings(program)) <= set(record["states"]), text(program, "t")
            weak += set(interleavings(program)) != set(record["states"])
    assert weak >= len(programs) // 80 and 1 / 8 <= racy / len(programs) <= 7 / 8,\
        "the programs have become too dull to test anything"


@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
@pytest.mark.long
@pytest.mark.alone
def test_a_real_device_keeps_to_the_model(driver, layout):
    programs = [random_program(seed, is_tame=True) for seed in range(1000, 1060)]
    programs[:10] = [with_barriers(program, seed) for seed, program in enumerate(programs[:10])]
    done = run("--iterations", "20k", "--layout", layout, *write_all(programs, "tame"), OCL_ICD_VENDORS=driver)
    assert len(done.tests) == len(programs), done
    for test in done.tests.values():
        assert test["verdict"] in ("pass", "inconclusive") and test["instances"] >= 20000, test

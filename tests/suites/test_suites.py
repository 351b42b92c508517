"""What the suites hold, `gen`, `list --coverage`, and choosing tests by family and feature."""

import itertools
import json
import re
from pathlib import Path

import pytest

from support import ROOT, litmus


def listed(*arguments):
    return {entry["name"]: entry for entry in litmus("list", "--format", "json", *arguments).records("entry")}


def coverage(*arguments):
    return {row["feature"]: row for row in litmus("list", "--coverage", "--format", "json", *arguments).records(
        "coverage")}


def unnamed(threads):
    """The code of these threads, with locations and work-groups numbered by first use, and without values."""
    numbers = {}
    code = re.sub(r"\b[xyzwa-d]\b|wg \d", lambda name: f"<{numbers.setdefault(name[0], len(numbers))}>",
                  "|".join(threads))
    return re.sub(r"(?<=[, =] )-?\d[\w.+-]*", "V", code)


def up_to_symmetry(source):
    spaces = {name: space for space, name in re.findall(r"(global|local) \w+ \*?(\w)\b", source)}
    kind = re.search(r"\((?:volatile )?(\w+) (?:atomic_)?(\w+)", source).groups()
    threads = [place + re.sub(r"\b[xyzw]\b", lambda name: f"{spaces[name[0]]} {name[0]}", body)
               for place, body in re.findall(r"^P\d@([^(]*)\([^\n]*\n(.*?)^}", source, re.M | re.S)]
    has_big_values = re.search(r"0x\w\w", source) is not None
    commands = re.search(r"^commands.*", source, re.M)
    orders = [threads] if commands else itertools.permutations(threads)
    return kind[0] == "generic", kind[1], has_big_values, commands and commands[0], min(map(unnamed, orders))


@pytest.mark.slow
def test_gen_writes_thousands_of_distinct_tests_that_forbid_something():
    assert litmus("gen", "--output", "all").status == 0
    records = litmus("check", "--format", "json", "all").records("check")
    assert sum(record["answer"] == "never" for record in records) >= 3000
    assert not any(record["race"] or record["warnings"] for record in records)
    assert {record["name"] for record in records} <= listed("--suite", "full").keys()
    seen = {}
    for path in Path("all").glob("*/*.litmus"):
        # These families differ in their values, which a variation of a shape may not.
        has_own_values = path.parent.name in ("operands", "neighbours", "run-time", "values", "direct", "series")
        text = path.read_text()
        assert seen.setdefault(text.split("\n", 2)[2] if has_own_values else up_to_symmetry(text), path) == path
    assert len(seen) == len(records)


@pytest.mark.slow
def test_gen_repeats_itself_but_keeps_an_edit():
    arguments = ["gen", "--output", "out", "--family", "commands"]
    assert litmus(*arguments).status == litmus(*arguments).status == 0
    edited, removed = sorted(Path("out/commands").iterdir())[:2]
    edited.write_text("mine")
    removed.unlink()
    done = litmus(*arguments)
    assert done.status == 2 and edited.name in done.err and edited.read_text() == "mine" and not removed.exists()


def test_a_cycle_of_ones_own_gives_the_known_tests():
    assert litmus("gen", "--output", "out", "--cycle", "po rfe, Po Fre,", "--name", "Mine").status == 0
    ours = listed("out")
    assert ours["Mine+fences+local"]["hash"] == listed("MP+fences+local")["MP+fences+local"]["hash"]
    assert "Mine+rlx" not in ours and {entry["family"] for entry in ours.values()} == {"Mine"}


@pytest.mark.parametrize("arguments, cause", [
    (["--cycle", "Po Rf Po Fre"], "no edge 'Rf'"), (["--cycle", "Po\fRfe Po Fre"], "no edge"),
    (["--cycle", "Rfe Po Fre Po"], "last edge"), (["--cycle", "Po Rfe Fre"], "one Po"),
    (["--cycle", "Po Po Rfe Po Fre"], "reads or writes"), (["--cycle", ""], "2 to 4"),
    (["--cycle", "Coe Coe"], "nothing to reorder"), (["--cycle", "Po Rfe Pos Fre Po Fre"], "one location"),
    (["--cycle", "Po Fre Coe Po Fre"], "one Coe or Fre"), (["--cycle", "Pos Rfe Rfe"], "Rfe cannot follow Rfe"),
    (["--cycle", "Rfe Fre", "--name", "../x"], "--name"), (["--name", "x"], "--cycle"), (["MP"], "no operand"),
])
def test_gen_refuses(arguments, cause):
    done = litmus("gen", "--output", "out", *arguments)
    assert done.status == 2 and cause in done.err and not Path("out").exists()


@pytest.mark.slow
def test_the_core_suite_covers_everything_and_most_of_it_on_x86():
    rows = coverage()
    assert len(rows) > 100 and [name for name, row in rows.items() if not row["forbidding"]] == ["flush_finish"]
    assert {name for name, row in rows.items() if not row["on_x86"]} == {
        "atomic_init", "read_mem_fence", "write_mem_fence", "memory_scope_sub_group", "flush_finish"}
    for name, row in rows.items():
        if row["topic"] == "access" and re.match("atomic_(load|store|exchange|fetch|compare)", name):
            assert all(row["types"][f"atomic_{word}"]["on_x86"] for word in ("int", "uint", "long", "ulong")), name


@pytest.mark.parametrize("name, on_x86", [
    ("SB+sc", 1), ("R+sc", 1), ("Add+rlx", 1), ("SB+barrier+wg", 1),
    ("MP+rel-acq", 0), ("IRIW+sc", 0), ("CoRR+rlx", 0), ("Add+rlx+wg", 0), ("SB+sc+wg", 0),
])
def test_what_can_fail_on_x86(name, on_x86):
    assert coverage(name)["global"]["on_x86"] == on_x86


@pytest.mark.slow
def test_the_matrix_counts_what_feature_selects():
    row = coverage()["atomic_fetch_min_explicit+scope"]
    assert len(listed("--feature", row["feature"])) == row["tests"]
    assert len(listed("--feature", row["feature"] + ":long")) == row["types"]["atomic_long"]["tests"]
    assert re.search(rf"^atomic_fetch_min_explicit\+scope +{row['tests']}\*", litmus("list", "--coverage").out, re.M)


def test_families_add_up_and_features_narrow():
    chosen = listed("--suite", "full", "--family", "R", "--family", "S", "--feature", "local", "--feature", "*_fence")
    assert {entry["family"] for entry in chosen.values()} == {"R", "S"}
    assert "S+fences+local" in chosen and "S+fences+wg" not in chosen and "S+sc+local" not in chosen


@pytest.mark.parametrize("arguments, cause", [
    (["--family", "R", "--family", "nowhere"], "'nowhere'"), (["--feature", "atomic_quad"], "'atomic_quad'"),
    (["--feature", "host", "--feature", "local"], "at once"), (["--suite", "all"], "core or full"),
])
def test_an_empty_choice_is_refused(arguments, cause):
    done = litmus("run", *arguments)
    assert done.status == 2 and cause in done.err


@pytest.mark.slow
def test_a_name_means_one_test_in_every_suite():
    core, full = listed(), listed("--suite", "full")
    assert 200 <= len(core) and all(full[name]["hash"] == entry["hash"] for name, entry in core.items())
    assert listed("Z6.3+sc")["Z6.3+sc"] == full["Z6.3+sc"] and "Z6.3+sc" not in core
    released = json.loads((ROOT / "tests/suites/released_tests.json").read_text())
    assert {name: full[name]["hash"][:8] for name in released} == released


def test_each_idiom_is_right_and_each_broken_form_is_not():
    mistakes = re.compile("broken|relaxed|unfenced|no-acquire|-fence")
    records = litmus("check", "--format", "json", ROOT / "litmus/idioms").records("check")
    assert len(records) > 20
    for record in records:
        assert record["answer"] in (("racy", "reachable") if mistakes.search(record["name"]) else ("never",)), record

"""The generator, without a device: its tests are valid, mostly of use, and use the whole language."""

import json
import subprocess

import pytest

from support import BUILD, litmus, write

KINDS = ["synchronisation", "values", "barriers", "direct", "commands"]
EVERY_FEATURE, NO_FEATURE = 0xfffffbff, 0


def draw(kind, count, features):
    arguments = map(str, [KINDS.index(kind), count, features])
    return json.loads(subprocess.check_output([BUILD / "tests/random_tests", *arguments]))


def generate(kind, count, features):
    for number, test in enumerate(draw(kind, count, features)):
        write(test["text"], f"{kind}/{number}.litmus")
    return kind


@pytest.mark.parametrize("kind", KINDS)
def test_they_parse_and_need_only_what_the_device_has(kind):
    done = litmus("list", generate(kind, 300, NO_FEATURE), "--format", "json")
    entries = done.records("entry")
    assert done.status == 0 and len({entry["hash"] for entry in entries}) > 280, done
    assert sum(not entry.get("needs") for entry in entries) > 270


@pytest.mark.parametrize("kind", KINDS)
def test_nearly_all_are_race_free(kind):
    checks = litmus("check", generate(kind, 20, EVERY_FEATURE), "--format", "json").records("check")
    assert sum(check.get("answer") in ("never", "reachable", "no-condition") for check in checks) >= 18


def test_they_use_every_word_of_the_language():
    counts = {kind: 6000 if kind == "synchronisation" else 500 for kind in KINDS}
    used = {word for kind in KINDS for test in draw(kind, counts[kind], EVERY_FEATURE) for word in test["uses"]}
    words = {row["feature"] for row in litmus("list", "SB+rlx", "--coverage", "--format", "json").records("coverage")}
    assert len(words) > 100 and not words - used

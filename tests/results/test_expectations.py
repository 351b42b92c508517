"""Expectations as people write and paste them, and as a report drafts them."""

from pathlib import Path

import pytest

from support import litmus, lone_threads, run, write
from support.saved_results import OTHER, WEAK, failure, night, result

SOUND = result("Sound")


def failing(name, *states, **fields):
    return result(name, "fail", shows=[(state, "forbidden") for state in states], **fields)


def status(*arguments, lines):
    return litmus("report", *arguments, "--strict", "--expectations", write(lines, "known")).status


def draft(*arguments):
    return litmus("report", *arguments, "--format", "expectations").out


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=repr)
def test_any_line_end_will_do(end):
    path = night("night", SOUND, failure("A"), failure("B"))
    write("\ufeff" + Path(path).read_text().replace("\n", end), path)
    lines = ["\ufeff# Ours", f"fail A '{WEAK}' bug-1 # one", "\xa0", f"\ufefffail B '{WEAK}' bug-2"]
    assert status(path, lines=end.join(lines)) == 0
    assert status(path, lines=end.join(lines[:-1])) == 1
    assert "known:5: " in litmus("report", path, "--expectations", write(end.join([*lines, "x"]), "known")).err


@pytest.mark.parametrize("state", ["0:r0=1; [x]=-2; y[1]=3;", "0:r0=1;x=-2;[y[1]]=3", "y[1] = 3, x = -2, 0:r0 = 1",
                                   "0:r0=1 /\\ x=-2 /\\ y[1]=3", "0:r0=1\xa0x=-2 y[1]=3"])
def test_a_state_may_be_written_as_herd_does(state):
    for shown, expected in ("0:r0=1 x=-2 y[1]=3", 0), ("0:r0=1 x=2 y[1]=3", 1):
        assert status(night("night", SOUND, failure("A", shown)), lines=f"fail A '{state}' bug-1") == expected


def test_explain_takes_herds_state_too():
    done = litmus("explain", "2+2W+sc", "--outcome", "[x]=1; [y]=1;")
    assert done.status == 0 and done.out == litmus("explain", "2+2W+sc", "--outcome", "x=1 y=1").out, done


def test_a_line_for_all_outcomes_says_how_many_it_covers():
    tests = [SOUND, failing("A", "x=1", "x=2", "x=3")]
    files = [night(name, *tests, device=name) for name in "ab"]
    known = ["--expectations", write("fail A '*' bug-1\n", "known")]
    for command in [*(["report", *files, "--format", form] for form in ("text", "markdown", "html", "junit", "json")),
                    ["diff", "a", "a"]]:
        done = litmus(*command, *known, "--strict")
        assert done.status == 0 and "covers 3 outcomes" in done.out and "covers 6" not in done.out, done
    for other, expected in (failure("B"), 1), (failing("A", "x=9", edition="2", reason="it crashed"), 3):
        assert litmus("report", night("more", *tests, other), *known).status == expected
    assert "known:1: A did not show" in litmus("report", night("mended", result("A")), *known).out


ODD = "it's \"#1\" * \\ $x\t\xa0\u2028\r\nnever * x\\"
TROUBLE = [failing("Many", WEAK, OTHER), failure(ODD), failure("Cut", reason="the driver crashed (signal 11)"),
           failure("Short", hash="abc"), failure("Unspellable", ODD), result("Bare", "fail"), result("Mute", "error"),
           result("Odd error", "error", reason=ODD), result("Hung", "error", reason="the driver hung"),
           failure("Hunted", traits="or,unused", finding="new-1", round=1)]


@pytest.mark.parametrize("device", ["Chip", ODD, ""], ids=["plain", "odd", "nameless"])
def test_drafted_lines_excuse_the_results(device):
    files = [night("a", SOUND, *TROUBLE, device=device, platform=device),
             night("b", SOUND, result("Hung", "error", reason="another reason"), device=device, platform=device),
             night("c", SOUND, failure("Elsewhere"), device="Other")]
    lines = draft(*files)
    done = litmus("report", *files, "--strict", "--expectations", write(lines, "known"))
    assert done.status == 0 and done.out.count("\n  known:") == done.out.count("has a line for all") == 2, done
    assert draft(*files, "--expectations", "known") == ""


def test_drafted_lines_excuse_nothing_else():
    listed = [failing("A", WEAK, OTHER), result("E", "error", reason="it hung")]
    lines = draft(night("night", SOUND, *listed))
    for test, fields, expected in [(failure("A", "x=1"), {}, 1), (failure("A", edition="2"), {}, 1),
                                   (failure("B"), {}, 1), (result("E", "error", reason="it crashed"), {}, 3),
                                   (listed[0], {"device": "Sibling"}, 1), (listed[0], {"driver": "2.0"}, 1)]:
        assert status(night("other", SOUND, test, **fields), lines=lines) == expected, (test, fields)
    [hint] = [line.partition(": ")[2] for line in lines.splitlines() if line.startswith("# Or")]
    assert status(night("other", SOUND, failure("A", "x=1")), lines=hint) == 0


def test_a_draft_completes_a_line_for_one_machine_and_names_what_none_excuses():
    files = [night(machine, SOUND, failure("A"), labels={"machine": machine}) for machine in "ab"]
    lines = f"device 'machine=a*'\nfail A '{WEAK}' bug-1\n"
    assert status(*files, lines=lines) == 1
    assert status(*files, lines=lines + draft(*files, "--expectations", "known")) == 0
    assert draft(night("c", SOUND, shard="1/2")) == "# No line excuses this: Maker / Chip: shard 2/2 is missing\n"


def test_run_warns_of_a_never_line_that_matches_nothing():
    folder = lone_threads(2)
    digits = litmus("list", folder, "--format", "json").records("entry")[0]["hash"][:12]
    slips = {"sb+sc": "'SB+sc'?", "SB+sc\xa0": "(U+00A0); did you mean 'SB+sc'?", "SB+sx": "'SB+sc'",
             "MP+rel\u2011acq": "(U+2011); did you mean 'MP+rel-acq'?", "t\u200b0": "(U+200B); did you mean 't0'?",
             "\u2018t0\u2019": "'t0'?", "T?": "'t0' or 't1'?", digits.upper(): "'t0'?", "t/1.litmus": "'t1'?",
             "t": "is a family", "store-buffering": "is a family", "Nothing-like-it": "litmus list"}
    sound = ["never t0 x", "never t1 x", f"never {digits} x", "never SB+sc x", "never 'MP+*' x", "device Other",
             "never absent x"]
    lines = [*(f"never {word} x" for word in slips), *sound, "device 'portable computing*'", "never t0 x"]
    done = run(folder, "--shard", "1/2", "--expectations", write("\r".join(lines), "known"))
    *warnings, start = done.err.splitlines()[:len(slips) + 2]
    assert "saving results" in start or "holds none" in start, done
    assert [line.split(":")[3] for line in warnings] == [*map(str, range(1, len(slips) + 1)), str(len(lines))], done
    for warning, words in zip(warnings, [*slips.values(), "'Portable Computing Language'"]):
        assert words in warning, warning

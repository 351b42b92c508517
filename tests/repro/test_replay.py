"""`run --replay`, and scripts/bisect under git."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support import LITMUS, ROOT, RUSTICL, faulty, litmus, lone_threads, planted, run, write
from support.sampling import forbidden, run_until, until_conclusive

BISECT = str(ROOT / "scripts/bisect")
SC_STORE = planted("sc-store")


@pytest.fixture
def night(two_cores):
    done = run_until(forbidden, "SB+rlx", "SB+sc", "MP+rlx", "--iterations", "100k", rate=0.01, **SC_STORE)
    assert done.status == 1, done
    write(done.out, "night.jsonl")
    return done


def replay(*arguments, **keywords):
    return run("--replay", "night.jsonl", "SB+sc", *arguments, **keywords)


def conclusive_replay(*arguments, **keywords):
    return until_conclusive(lambda: replay(*arguments, **keywords))


def test_it_fails_again_with_the_same_kernel_and_settings_after_an_upgrade(night):
    failure = night.tests["SB+sc"]
    done = conclusive_replay(**SC_STORE, FAULT_NAME="renamed", FAULT_DRIVER="99.0")
    assert done.status == 1 and done.test["program"] == failure["program"] and "'renamed', driver '99.0'" in done.err
    [launch] = [outcome["settings"] for outcome in failure["outcomes"] if outcome["class"] == "forbidden"]
    [used] = done.test["settings"]
    assert used.pop("launches") == done.test["launches"] and used.items() <= launch.items()


@pytest.mark.slow
def test_it_passes_only_after_enough_exposure(night):
    records = [json.loads(line) for line in night.out.splitlines() if '"type":"progress"' not in line]
    [rare] = [record for record in records if record.get("name") == "SB+sc"]
    rare["failing_launches"] = 1
    for outcome in rare["outcomes"]:
        outcome["launches"] = 1
    write("".join(json.dumps(record) + "\n" for record in records), "night.jsonl")
    done = conclusive_replay("--iterations", "1")
    assert done.status == 0 and done.test["instances"] >= 19 * rare["instances"], done
    assert replay("--iterations", "1000G", "--budget", "1s").status in (3, 4)


def test_a_replay_that_had_no_chance_is_neither_good_nor_bad(night):
    assert replay("--iterations", "1", prefix=["taskset", "-c", str(max(os.sched_getaffinity(0)))]).status == 4
    assert replay(OCL_ICD_VENDORS=RUSTICL).status == 4
    assert replay(**faulty(launch="crash", after=5)).status == 3


@pytest.mark.slow
def test_it_builds_with_the_recorded_options_unless_others_are_given():
    layer = faulty(find=r"\)at_x, 1,", replace=")at_x, STORED,")
    run("SB+sc", "--iterations", "10k", "--build-options=-DSTORED=9", "--output", "night.jsonl", **layer)
    assert replay(**layer).status == 1
    assert replay("--build-options=-DSTORED=1", "--iterations", "1", **layer).status in (0, 4)


def test_bad_input(night):
    for arguments, words in [(["night.jsonl", "MP+rlx"], "showed no forbidden outcome"), (["night.jsonl"], "one test"),
                             (["night.jsonl", "absent"], "no test called 'absent'"), (["absent", "SB+sc"], "absent"),
                             (["night.jsonl", "SB+sc", "--shard", "1/2"], "takes no --shard")]:
        done = litmus("run", "--replay", *arguments)
        assert done.status == 2 and words in done.err


def git(*arguments, **environment):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, **environment}
    return subprocess.run(["git", *identity, "-C", "driver", *arguments], env=environment, text=True, check=True,
                          stdout=subprocess.PIPE).stdout.strip()


@pytest.mark.long
def test_git_bisect_finds_the_commit_that_broke_the_driver():
    """Each commit's driver is the real one, under a layer that takes the stored value from that commit's header."""
    header = Path("built.h").resolve()
    layer = faulty(find=r"\)at_x, 1,", replace=f')at_x,\\n#include "{header}"\\nSTORED,')
    write("#define STORED 7\n", header)
    assert run(lone_threads(2), "--iterations", "10k", "--output", "night.jsonl", **layer).status == 1

    Path("driver").mkdir()
    git("init", "-q")
    commits = []
    for number, stored in enumerate(["1", "1", "1", "not OpenCL", "1", "7", "7", "7"]):
        write(f"#define STORED {stored} /* {number} */\n", "driver/driver.h")
        git("add", ".")
        git("commit", "-q", "-m", f"Change {number}")
        commits.append(git("rev-parse", "HEAD"))
    git("bisect", "start", commits[-1], commits[0])
    git("bisect", "run", BISECT, "--build", "cp driver.h ../built.h", "../night.jsonl", "t1", "--iterations", "1",
        LITMUS=LITMUS, **layer)
    assert git("rev-parse", "refs/bisect/bad") == commits[5] and f"skip {commits[3]}" in git("bisect", "log")


@pytest.mark.parametrize("ending, status", [("exit 0", 0), ("exit 1", 1), ("exit 2", 255), ("exit 3", 125),
                                            ("exit 4", 125), ("exit 5", 0), ("kill -9 $$", 125)])
def test_the_script_translates_the_status_and_gives_the_driver_an_empty_cache(ending, status):
    write(f'#!/bin/sh\nls -A "$POCL_CACHE_DIR" && echo "$MESA_SHADER_CACHE_DISABLE" "$@"\n{ending}\n', "stand-in")
    Path("stand-in").chmod(0o755)
    done = subprocess.run([BISECT, "--litmus", "./stand-in", write("", "r.jsonl"), "a; b", "--device", "1"],
                          capture_output=True, text=True, env={**os.environ, "POCL_CACHE_DIR": "."})
    assert (done.returncode, done.stdout) == (status, "true run --replay r.jsonl --device 1 -- a; b\n")


@pytest.mark.parametrize("arguments, status", [(["--build", "false", "r.jsonl", "x"], 125), (["absent", "x"], 255),
                                               (["--litmus", "absent", "r.jsonl", "x"], 255), ([], 255)])
def test_the_script_never_blames_a_commit_for_its_own_trouble(arguments, status):
    write("", "r.jsonl")
    assert subprocess.run([BISECT, *arguments], env={**os.environ, "LITMUS": LITMUS}).returncode == status

"""The manual: its commands run and print what it shows, its options exist, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BUILD, ROOT, litmus, shows

PAGES = {str(path.relative_to(ROOT)): path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
CODE = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)

# These install software, take hours or need a cluster or a driver's repository. The named test covers each.
ELSEWHERE = {
    r"scripts/(quickstart|test|build|package)|sudo apt|cmake --install": "test_install.py",
    r"ssh board tar": "test_archives.py",
    r"scripts/nightly": "test_nightly.py",
    r".* --via ": "tests/remote",
    r"cd bug": "test_repro.py",
    r"git bisect": "test_replay.py",
    r"pytest-3 ": "those tests themselves",
    r"scripts/(bench|fuzz)": "the benchmark and CI themselves",
}

# A command that would take minutes runs only a few of its tests.
SMALLER = {
    r"(FAULT=sc-store litmus run)$": r"\1 SB+sc --time-per-test 60s --confidence 0.999",
    r"(litmus run --device 0)$": r"\1 --family R --iterations 20k",
    r"(litmus run --device sim\S* --iterations 20k)$": r"\1 --family coherence",
    r"(litmus run --device sim --iterations 5k series)$": r"\1 --shard 1/8",
    r"(litmus run --suite full --feature .*)": r"\1 --shard 1/40 --iterations 20k",
    r"(litmus run --suite full --budget .*)": r"\1 --family R --feature memory_order_relaxed --iterations 20k",
    r"(litmus run lessons .*)": r"\1 --shard 1/8 --iterations 20k",
    r"(litmus hunt .*)": r"\1 --budget 1ms",
    r"litmus learn all": "litmus learn 1",
}


def examples(page):
    """Each command, with the output that follows it."""
    for language, text in CODE.findall(page):
        if language == "sh":
            lines = text.replace("\\\n", "").splitlines()
            yield from ((re.sub(r"\s+# .*", "", line), "") for line in lines if line)
        elif text.startswith("$ "):
            yield from (example.split("\n", 1) for example in re.split(r"^\$ ", text, flags=re.M)[1:])


def is_elsewhere(command):
    return any(re.match(pattern, command) for pattern in ELSEWHERE)


def lay_out_the_files_that_the_pages_name():
    Path("build").symlink_to(BUILD)
    shutil.copytree(ROOT / "results", "results")
    shutil.copy(ROOT / "litmus/message-passing/MP+rlx.litmus", "my.litmus")
    shutil.copy(ROOT / "tests/kernels/reduction_broken.cl", "reduce.cl")
    for name in "night.jsonl", "gpu.jsonl", "tonight/0.jsonl", "yesterday/0.jsonl", "two-days-ago/0.jsonl":
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / "tests/results/formats/1.jsonl", name)


def expected_statuses(command):
    if "litmus reduce" in command:
        return {0}
    if "FAULT=" in command or "#define" in command or "--format expectations" in command:  # each needs a failure
        return {1}
    if "tonight/" in command:
        return {3}  # the saved night has an error
    return {0, 4} if re.match(r"litmus (run|report|hunt)", command) else {0}  # 4: a busy machine shows nothing


# test_learn_guides.py follows these two step by step.
GUIDES = {"docs/checking-a-kernel.md", "docs/fences-and-atomics.md"}
WITH_COMMANDS = [name for name, page in PAGES.items()
                 if name not in GUIDES and not all(is_elsewhere(command) for command, _ in examples(page))]


@pytest.mark.parametrize("name", WITH_COMMANDS)
@pytest.mark.long
def test_the_commands_run(name, two_cores):
    lay_out_the_files_that_the_pages_name()
    environment = {**os.environ, "PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    for command, excerpt in examples(PAGES[name]):
        if is_elsewhere(command):
            continue
        for pattern, smaller in SMALLER.items():
            command = re.sub(pattern, smaller, command)
        for output in re.findall(r"--output (\S+\.jsonl)", command):
            Path(output).unlink(missing_ok=True)
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], env=environment, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8")
        assert done.returncode in expected_statuses(command), (command, done.stdout[-2000:], done.stderr)
        # What a device shows differs from run to run.
        assert shows(done.stdout, excerpt.partition("Outcomes")[0] if "--device" in command else excerpt), done.stdout


def options_in(text):
    return set(re.findall(r"(?<![\w=-])--[a-z][a-z-]*", text))


def test_the_manual_names_every_command_and_option():
    commands = re.findall(r"^  ([a-z]+)  ", litmus("--help").out, re.M)
    assert len(commands) > 10
    manual = "".join(PAGES.values())
    for command in commands:
        assert re.search(rf"^\| \[?`{command}\b", PAGES["docs/commands.md"], re.M), command
        assert options_in(litmus(command, "--help").out) <= options_in(manual), command


def test_the_commands_of_the_scripts_use_options_that_exist():
    of_run = options_in(litmus("run", "--help").out)
    checked = 0
    for command, _ in examples("".join(PAGES.values())):
        if script := re.search(r"(?:scripts/|litmus-)(nightly|bisect)\b", command):
            usage = subprocess.run([ROOT / "scripts" / script[1], "--help"], capture_output=True, text=True).stdout
            assert options_in(re.sub(r"'[^']*'", "", command)) <= options_in(usage) | of_run, command
            checked += 1
    assert checked


def anchors(page):
    headings = re.findall(r"^#+ (.*)", CODE.sub("", page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_the_links_lead_somewhere(name):
    prose = re.sub(r"`[^`\n]*`", "", CODE.sub("", PAGES[name]))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (ROOT / name).parent / file if file else ROOT / name
        assert target.exists(), file
        assert not anchor or anchor in anchors(target.read_text()), (file, anchor)


def test_the_readme_leads_to_every_page():
    assert [name for name in PAGES if f"({name})" not in PAGES["README.md"]] == ["README.md"]

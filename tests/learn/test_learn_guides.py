"""The two guides: their commands run, and give what the pages say."""

import re
import shlex
from pathlib import Path

import pytest

from support import ROOT, litmus, shows, write
from support.sampling import until_conclusive


def test_the_kernel_authors_example_behaves_as_the_page_says(two_cores):
    page = (ROOT / "docs/checking-a-kernel.md").read_text()
    [test] = re.findall(r"```litmus\n(.*?)```", page, re.S)
    [kernel] = re.findall(r"```c\n(.*?)```", page, re.S)
    path = Path(write(kernel, "chain.cl"))
    write(test, "hand-over.litmus")
    commands = []
    for block in re.findall(r"```console\n(.*?)```", page, re.S):
        for example in block.split("$ litmus ")[1:]:
            line, excerpt = example.split("\n", 1)
            done = until_conclusive(lambda: litmus(*shlex.split(line)))
            assert done.status == 0 and shows(done.out, excerpt), done
            for old, new in re.findall(r"^-(.*)\n\+(.*)$", excerpt, re.M):
                path.write_text(path.read_text().replace(old, new))
            commands.append(line.split()[0])
    assert commands[:5] == ["check", "explain", "advise", "check", "run"]
    assert "the condition can happen" in litmus("check", write(test.replace("before=0", "before=5"))).out


def about_fences():
    return (ROOT / "docs/learn.md").read_text().split("\n## Fences and atomics\n")[1].split("\n## ")[0]


def test_the_answers_about_fences_are_the_checkers():
    page = about_fences()
    rows = re.findall(r"^\| `(\S+)` \|.*\| ([a-z ]+) \|$", page, re.M)
    assert len(rows) == page.count("\n| `") > 10
    words = {"never": "forbidden", "reachable": "allowed", "racy": "a data race"}
    records = litmus("check", "--format", "json", *dict(rows)).records("check")
    answers = {record["name"]: words[record["answer"]] for record in records}
    assert rows == [(name, answers[name]) for name, _ in rows]


@pytest.mark.slow
def test_the_commands_about_fences_run():
    commands = re.findall(r"^litmus ([^#\n]*)", about_fences(), re.M)
    assert commands
    for command in commands:
        done = litmus(*shlex.split(command))
        assert done.status == 0 and done.out, done

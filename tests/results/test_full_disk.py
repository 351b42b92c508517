"""What a command leaves when the disk fills up, for which a limit on the size of a file stands in."""

import os
import subprocess
from pathlib import Path

import pytest

from support import litmus, lone_threads, write
from support.saved_results import failure, night, result

FULL = ["prlimit", "--fsize=20"]


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("form", ["text", "markdown", "html", "junit", "json", "expectations"])
def test_a_report_is_written_whole_or_not_at_all(form):
    night("night", result("A"), result("E", "error"))
    write("last night's report", "old")
    Path("link").symlink_to("old")
    Path("dangling").symlink_to("absent")
    before = files()
    for output in "new", "old", "link", "dangling":
        done = litmus("report", "night", "--format", form, "--output", output, prefix=FULL)
        assert done.status == 3 and f"cannot write the report to '{output}': File too large" in done.err, done
        assert files() == before


def test_a_lost_report_is_never_green_and_hides_no_failure():
    for test, status in (result("A"), 3), (failure("A"), 1):
        assert litmus("report", night("night", test), "--output", "report", prefix=FULL).status == status


def test_a_replaced_report_keeps_its_link_and_its_mode():
    report = litmus("report", night("night", result("A"))).out
    Path(write("old", "kept/report")).chmod(0o640)
    Path("kept/link").symlink_to("report")
    assert litmus("report", "night", "--output", "kept/link").status == 0
    assert Path("kept/link").is_symlink() and Path("kept/report").read_text() == report
    assert Path("kept/report").stat().st_mode & 0o777 == 0o640 and sorted(os.listdir("kept")) == ["link", "report"]
    assert litmus("report", "night", "--output", "/dev/stdout").out == report


def test_a_file_that_is_mounted_by_itself_is_written():
    unshare = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("this machine allows no user namespace, as in a chroot")
    mount = f'mount --bind {write("old", "outside")} {write("", "inside")}; exec "$@"'
    container = [*unshare, "sh", "-ec", mount, "-"]
    done = litmus("report", night("night", result("A")), "--output", "inside", prefix=container)
    assert done.status == 0 and Path("outside").read_text() == litmus("report", "night").out, done
    assert files().keys() == {"night", "inside", "outside"}


@pytest.mark.parametrize("command", [["gen", "--cycle", "Po Fre Po Fre"], ["run", "t", "--iterations", "1k"]])
def test_no_other_command_leaves_a_stub(command):
    lone_threads(1)
    before = files()
    done = litmus(*command, "--output", "out", prefix=FULL)
    assert done.status in (2, 3) and "File too large" in done.err, done
    assert {name for name in files().keys() - before.keys() if name.startswith("out")} == set()

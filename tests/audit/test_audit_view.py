"""An audit as text."""

import fcntl
import os
import pty
import struct
import subprocess
import termios

import pytest

from support import LITMUS, litmus, shows, write
from support.audits import SPIR, editing

NO_ACQUIRE = editing("/fence.*(acquire|seq_cst)/d;s/order_acquire/order_relaxed/")


def test_broken_tests_are_grouped_by_cause():
    done = litmus("audit", "--compiler", NO_ACQUIRE, "WRC+rel-acq", "MP+rel-acq", "MP+fences", "SB+rlx")
    assert done.status == 1 and done.out.count("BROKEN") == 2, done
    assert shows(done.out, """BROKEN: order acquire became relaxed
        In MP+rel-acq, the compiled code has the outcome 1:r0=1 1:r1=0. ...
        P1, work-group 1   P1 as compiled ... > ... acquire ... > ... relaxed ...
        order acquire became relaxed. The test breaks with that change alone. ...
        The outcome 1:r0=1 1:r1=0 can happen. ...
        The same cause breaks 1 other test: WRC+rel-acq
        BROKEN: fence lost ...
        4 tests, ... 1 kept, 3 broken ...
        the back end is not checked, so 'kept' is no pass of a device.
        FAILED: the compiler broke 3 tests."""), done.out


def test_an_expected_cause_is_only_counted():
    known = write("broken * 'fence lost' https://example.org/1\n", "known.txt")
    done = litmus("audit", "--compiler", NO_ACQUIRE, "--expectations", known, "MP+fences", "SB+rlx")
    assert done.status == 0 and "BROKEN" not in done.out and "1 broken, as expected: fence lost" in done.out, done


def test_one_kept_test_shows_its_compiled_code():
    done = litmus("audit", "--compiler", SPIR, "SB+sc")
    assert done.status == 0 and shows(done.out, "KEPT: SB+sc ... P0 as compiled ... back end is not checked ... OK")


def test_an_error_is_shown_once_with_the_output():
    done = litmus("audit", "--compiler", "echo 'error: out of \033[2Jideas'; false {in} {out}", "SB+sc", "SB+rlx")
    assert done.status == 3 and done.out.count("\n  error: out of") == 1 and "\033" not in done.out
    assert shows(done.out, "The same happens to 1 other test ... 2 error ... INCOMPLETE: the compiler failed on 2")


@pytest.mark.parametrize("width", [60, 80])
def test_the_code_fits_the_terminal(width):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    process = subprocess.Popen([LITMUS, "audit", "--compiler", NO_ACQUIRE, "MP+rel-acq"], stdout=theirs,
                               env={**os.environ, "NO_COLOR": "1"})
    os.close(theirs)
    lines = subprocess.run(["cat"], stdin=ours, capture_output=True, text=True).stdout.splitlines()
    assert process.wait() == 1 and max(map(len, lines[1:])) <= width
    assert any("work-group" in line and "as compiled" in line for line in lines) == (width == 80)

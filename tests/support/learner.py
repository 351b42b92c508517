"""Plays a learner at a terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios

from support import LITMUS


def screens(answers, *arguments, rows=0, columns=0):
    """What `learn` prints between one key and the next. Pauses are passed; a question gets the next answer."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
    shown = [b""]
    with subprocess.Popen([LITMUS, "learn", *arguments], stdin=theirs, stdout=theirs, stderr=theirs,
                          env={**os.environ, "NO_COLOR": "1", "TERM": "xterm"}) as process:
        os.close(theirs)
        try:
            while select.select([ours], [], [], 300)[0]:
                shown[-1] += os.read(ours, 1 << 16)
                if shown[-1].endswith((b"): ", b"to quit. ")):
                    os.write(ours, answers.pop(0) if shown[-1].endswith(b"): ") else b"\n")
                    shown.append(b"")
        except OSError:  # the program has closed its terminal
            process.wait()
        finally:
            process.kill()
            os.close(ours)
    assert process.returncode == 0 and not answers, shown
    return [screen.decode(errors="replace") for screen in shown]

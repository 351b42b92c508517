"""A small course of a lecturer's own."""

from support import SB_FILE, write

MINE = SB_FILE.read_text().replace("SB+rlx", "Mine")
LESSON = """My lesson

Two lines
of prose.
- one
  item
- another

    code {

      more }

@experiment  Mine  reachable  1:r0=0; 0:r0=0;
Can both miss?

@unseen
It takes two cores.

So they can.
@pause

@claim mine.litmus reachable 3.1
Mine again.

@claim MP+one-fence reachable
One of the lessons.

@experiment SB+sc-fences never 0:r0=0 1:r0=0
And with fences?
"""


def course(files=None, folder="course"):
    """Writes lesson 2 and its test, and then those files."""
    for name, text in {"02-mine.txt": LESSON, "mine.litmus": MINE, **(files or {})}.items():
        write(text, f"{folder}/{name}")
    return folder

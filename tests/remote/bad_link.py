"""A link with faults, for --via: bad_link.py [OPTION...] COMMAND...

It counts its starts in the file `links`, and notes the process of COMMAND in `relays`. A launch is some 17 kB.
"""

import argparse
import os
import queue
import re
import select
import subprocess
import sys
import threading
import time

parser = argparse.ArgumentParser()
parser.add_argument("--delay", type=float, default=0, help="seconds, each way")
parser.add_argument("--fault", choices=["cut", "stall", "damage"])
parser.add_argument("--after", type=int, default=150_000, help="bytes to the far end")
parser.add_argument("--faulty", type=int, default=1, help="the first so many links have the fault")
parser.add_argument("--links", type=int, default=1000, help="any later one is down")
parser.add_argument("--greeting", nargs=2, metavar=("PATTERN", "REPLACEMENT"))
parser.add_argument("command", nargs=argparse.REMAINDER)
options = parser.parse_args()

with open("links", "a") as links:
    links.write(".")
    number = links.tell()
if number > options.links:
    sys.exit("no route to the board")
relay = subprocess.Popen(options.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
                         start_new_session=True)
with open("relays", "a") as relays:
    print(relay.pid, file=relays)
sent = 0


def is_due(fault):
    return options.fault == fault and number <= options.faulty and sent > options.after


def stall():
    """The far end sees no end of its input, even when the near one has killed this process."""
    if os.fork() == 0:
        os.setsid()
        os.closerange(0, 3)
        hang_up = select.poll()
        hang_up.register(relay.stdout, 0)
        hang_up.poll()
        os._exit(0)
    threading.Event().wait()


def deliver(packets, target):
    while True:
        due, data = packets.get()
        time.sleep(max(due - time.monotonic(), 0))
        if (not data and not is_due("stall")) or is_due("cut"):
            os._exit(255)
        while data and not is_due("stall"):
            data = data[os.write(target, data):]


def carry(source, target, is_outward):
    global sent
    packets = queue.Queue()
    threading.Thread(target=deliver, args=(packets, target), daemon=True).start()
    while True:
        data = os.read(source, 1 << 16)
        sent += len(data) * is_outward
        if is_outward and is_due("stall"):
            stall()
        if not is_outward and is_due("damage") and len(data) > 64:
            data = data[:-1] + bytes([data[-1] ^ 1])
        packets.put((time.monotonic() + options.delay, data))
        if not data:
            threading.Event().wait()


greeting = relay.stdout.readline().decode()
os.write(1, (re.sub(*options.greeting, greeting) if options.greeting else greeting).encode())
threading.Thread(target=carry, args=(relay.stdout.fileno(), 1, False), daemon=True).start()
carry(0, relay.stdin.fileno(), True)

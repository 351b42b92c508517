"""Prints the size and the speed of the page for the full suite on four devices, with a baseline. Not a test.

The sources and the outcomes are the suite's own. The counts are made up, so that it needs no device.
"""

import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from browser import Page
from chromium import Chromium
from support import litmus
from support.saved_results import night

# Until the frame that shows the change has been drawn.
TIMED = """const done = arguments[0], start = performance.now(); %s;
           requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)))"""
SET = "const control = document.getElementById('%s'); control.value = '%s'; control.dispatchEvent(new Event('%s'))"
STEPS = {
    "filter": SET % ("family", "store-buffering", "change"),
    "clear": "document.getElementById('clear').click()",
    "search": SET % ("q", "seq_cst fence", "input"),
    "open a failure": "document.querySelector('#failures a').click()",
}


def full_suite():
    litmus("gen", "--output", "suite")
    entries = litmus("list", "--format", "json", "suite").records("entry")
    checks = litmus("check", "--format", "json", "suite").records("check")
    return [(entry, check["states"], Path(check["file"]).read_text()) for entry, check in zip(entries, checks)]


def record(entry, states, source, fails):
    classes = dict.fromkeys(states[:16], "interleaved")
    if fails:
        classes[states[0].rpartition("=")[0] + "=99"] = "forbidden"
    outcomes = [{"state": state, "class": kind, "count": random.randrange(1, 10**6)} for state, kind in classes.items()]
    return {**entry, "type": "test", "source": source, "verdict": "fail" if fails else "pass", "evidence": "control",
            "outcomes": outcomes, "instances": sum(outcome["count"] for outcome in outcomes), "seconds": 0.1,
            "launches": random.randrange(16, 99), "sightings": random.randrange(1, 16)}


def main():
    random.seed(1)
    suite = full_suite()
    for device in "ABCD":
        for folder in "base", "new":
            is_faulty = (folder, device) == ("new", "A")
            tests = [record(*test, is_faulty and n % 20 == 0) for n, test in enumerate(suite)]
            night(f"{folder}/{device}.jsonl", *tests, device=device)
    start = time.monotonic()
    done = litmus("report", "new", "--baseline", "base", "--format", "html", "--output", "report.html")
    assert done.status == 1, done
    print(f"made in {time.monotonic() - start:.1f} s, {os.path.getsize('report.html') / 1e6:.1f} MB")

    times = {name: [] for name in ["load", *STEPS]}
    with Chromium() as driver:
        for _ in range(7):
            page = Page(driver, "report.html")
            times["load"].append(page.evaluate("performance.getEntriesByType('navigation')[0].loadEventEnd"))
            for name, step in STEPS.items():
                times[name].append(driver.execute_async_script(TIMED % step))
        print(page.text("h1").replace("\n", ": "), page.text("#count"))
    for name, each in times.items():
        print(f"{name}: {statistics.median(each):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()

"""Result files made up for a test, with the fields that the contract fixes."""

import hashlib
import json
import uuid

from support import write

WEAK, OTHER = "0:r0=0 1:r0=0", "0:r0=7 1:r0=0"


def result(name, verdict="pass", instances=1000, shows=(), launches=1, edition="", **fields):
    """`shows` has pairs of a state and its class, each seen 10 times."""
    outcomes = [{"state": state, "count": 10, "class": kind, "launches": launches} for state, kind in shows]
    if verdict in ("skip", "error"):
        instances = 0
    else:
        outcomes.append({"state": "0:r0=1 1:r0=1", "count": instances - 10 * len(shows), "class": "interleaved"})
    return {"type": "test", "name": name, "hash": hashlib.sha256((name + edition).encode()).hexdigest(),
            "verdict": verdict, **({"evidence": "control"} if verdict == "pass" else {}), "instances": instances,
            "seconds": 0.5, "outcomes": outcomes, **fields}


def failure(name, state=WEAK, **fields):
    return result(name, "fail", shows=[(state, "forbidden")], **fields)


def night(path, *tests, device="Chip", platform="Maker", driver="1.0", kind="gpu", finished=True, **fields):
    head = {"type": "run", "format": 1, "id": str(uuid.uuid4()), "seed": 7, "hashes": [t["hash"] for t in tests],
            "device": {"name": device, "platform": platform, "driver": driver, "kind": kind}, **fields}
    records = [head, *tests, *([{"type": "summary", "verdicts": {}, "seconds": 1.0}] if finished else [])]
    return write("".join(json.dumps(record) + "\n" for record in records), path)


def changes(done):
    return sorted((record["name"], record["change"]) for record in done.records("change"))


ACQUIRE, SCOPE = "order acquire became relaxed", "scope device became work-group"
MESSAGE_PASSING = """OpenCL MP
{ x = 0; y = 0; }
P0@wg 0, dev 0 (global atomic_int *x, global atomic_int *y) {
  atomic_store_explicit(x, 1, memory_order_relaxed);
  atomic_store_explicit(y, 1, memory_order_release);
}
P1@wg 1, dev 0 (global atomic_int *x, global atomic_int *y) {
  int r0 = atomic_load_explicit(y, memory_order_acquire);
  int r1 = atomic_load_explicit(x, memory_order_relaxed);
}
exists (1:r0=1 /\\ 1:r1=0)
"""


def audited(name, verdict="kept", **fields):
    return {"type": "audit", "name": name, "hash": hashlib.sha256(name.encode()).hexdigest(), "verdict": verdict,
            **fields}


def broken(name, cause=ACQUIRE, **fields):
    return audited(name, "broken", **{
        "cause": cause, "reason": "the compiled code has the outcome 1:r0=1 1:r1=0", "new": "outcome",
        "outcome": "1:r0=1 1:r1=0", "source": MESSAGE_PASSING, "lifted": MESSAGE_PASSING.replace("acquire", "relaxed"),
        "alterations": [{"thread": 1, "text": cause, "line": 8, "lifted_line": 8}], **fields})


def audit(path, *tests, command="cc {in} {out}", version="15.0.6", **fields):
    return night(path, *tests, device="amdgcn-amd-amdhsa", platform="Some clang", driver=version, kind="compiler",
                 audit=True, compiler=command, **fields)

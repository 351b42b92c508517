"""Checks the scenes of an `explain` record against the definitions of docs/model.md. It shares nothing with the
program: every relation is worked out again from the events."""

from itertools import product

SCOPES = ["work-item", "sub-group", "work-group", "device", "all-devices"]
RELEASES, ACQUIRES = {"release", "acq_rel", "seq_cst"}, {"acquire", "acq_rel", "seq_cst"}
COMMUNICATION = {"reads-from", "overwritten", "misses"}
NEVER = 999  # the length of a cycle that does not exist
GIVEN = {"program", "barrier", "command"}


def distances(pairs, start):
    """The fewest steps, at least one, from `start` to each event that it reaches."""
    found, frontier, steps = {}, {start}, 0
    while frontier:
        steps += 1
        frontier = {b for a, b in pairs if a in frontier and b not in found}
        found.update(dict.fromkeys(frontier, steps))
    return found


class Execution:
    def __init__(self, record, scene):
        self.events, self.threads = scene["events"], record["threads"]
        self.model, self.version = record["model"], record.get("cl_version")
        self.is_lenient = self.model == "opencl" and scene.get("reading") != "strict"
        self.regions = ["global", "local"] if self.model.startswith("opencl") else [None]
        self.all = range(len(self.events))
        self.edges = {kind: {pair for pair in product(self.all, repeat=2) if holds(*pair)} for kind, holds in {
            "program": self.program, "reads-from": self.reads_from, "overwritten": self.overwritten,
            "misses": self.misses, "barrier": self.barrier, "command": self.command}.items()}
        self.sw = {region: self.synchronisation(region) for region in self.regions}
        self.edges["synchronises"] = set().union(*self.sw.values())
        self.edges["release-sequence"] = {(head, e) for head in self.all if self.get("rank", head)
                                          for e in self.release_sequence(head)[1:]}

    def get(self, field, *events):
        values = [self.events[e].get(field) for e in events]
        return values if len(values) > 1 else values[0]

    def program(self, a, b):
        return (a < b and self.get("thread", a) == self.get("thread", b) is not None and
                a not in self.events[b].get("unordered", []))

    def reads_from(self, a, b):
        return self.get("source", b) == a

    def overwritten(self, a, b):
        ranks = self.get("rank", a, b)
        return None not in ranks and self.get("location", a) == self.get("location", b) and ranks[0] < ranks[1]

    def misses(self, a, b):
        return a != b and self.get("source", a) is not None and self.overwritten(self.get("source", a), b)

    def distance(self, a, b):
        first, second = (self.threads[t] for t in self.get("thread", a, b))
        shared = [first is second] + [first[level] == second[level] for level in ("sub_group", "work_group", "device")]
        return (shared + [True]).index(True)

    def barrier(self, a, b):
        def passed(e):
            return sum(self.program(other, e) and self.get("kind", other) == self.get("kind", e) and
                       (self.get("scope", other) == "sub-group") == (self.get("scope", e) == "sub-group")
                       for other in self.all)
        return (self.get("kind", a, b) == ["barrier-entry", "barrier-exit"] and passed(a) == passed(b) and
                self.get("scope", a) == self.get("scope", b) and
                0 < self.distance(a, b) <= (1 if self.get("scope", a) == "sub-group" else 2))

    def command(self, a, b):
        threads = self.get("thread", a, b)
        return None not in threads and self.threads[threads[0]]["command"] < self.threads[threads[1]]["command"]

    def inside(self, region, *events):
        return region is None or all(region in self.get("spaces", e) for e in events)

    def inclusive(self, region, a, b):
        is_svm = len({t["device"] for t in self.threads}) > 1 and not any(t["command"] for t in self.threads)
        cap = 4 if self.model != "opencl" else 2 if region == "local" else 3 + is_svm
        scopes = [min(SCOPES.index(scope), cap) for scope in self.get("scope", a, b)]
        are_alike = self.version == "3.1" or scopes[0] == scopes[1]
        return region is None or (self.distance(a, b) <= min(scopes) and are_alike)

    def release_sequence(self, head):
        sequence = [head]
        if self.model == "rc11":
            sequence += [e for e in self.all if self.program(head, e) and self.get("order", e) and
                         self.get("location", e) == self.get("location", head)]
        for write in sorted((e for e in self.all if self.overwritten(head, e)), key=lambda e: self.get("rank", e)):
            is_own = self.get("thread", write) == self.get("thread", head)
            if self.model == "rc11" or self.is_lenient:
                sequence += [write] * (self.get("source", write) in sequence)
            elif is_own or self.get("kind", write) == "update":
                sequence.append(write)
            else:
                break
        return sequence

    def synchronisation(self, region):
        def borrowers(access, orders, is_beside):
            return [e for e in self.all if self.get("order", e) in orders and self.inside(region, e) and
                    (e == access or (self.get("location", e) is None and is_beside(e)))]
        atomics = [e for e in self.all if self.get("order", e) and self.get("location", e) and self.inside(region, e)]
        return {(release, acquire) for write in atomics if self.get("written", write) is not None
                for read in atomics if self.get("source", read) in self.release_sequence(write)
                for release in borrowers(write, RELEASES, lambda fence: self.program(fence, write))
                for acquire in borrowers(read, ACQUIRES, lambda fence: self.program(read, fence))
                if self.distance(release, acquire) and self.inclusive(region, release, acquire)}

    def union(self, kinds):
        return set().union(*(self.edges[kind] for kind in kinds))

    def ordering_steps(self, region):
        def crosses(a, b):
            return (self.inside("global", a, b) and self.inside("local", a, b) or
                    not self.is_lenient and self.get("order", a, b) == ["seq_cst"] * 2)
        return ({pair for pair in self.union(GIVEN) if self.inside(region, *pair)} | self.sw[region] |
                {pair for pair in self.edges["synchronises"] if crosses(*pair)})

    def happens_before(self, a, b):
        return any(b in distances(self.ordering_steps(region), a) for region in self.regions)

    def shortest_cycle(self, kinds):
        pairs = self.union(kinds)
        return min((distances(pairs, e).get(e, NEVER) for e in self.all), default=NEVER)

    def shortest_incoherence(self):
        communication = self.union(COMMUNICATION)
        back = [{**distances(communication, e), e: 0} for e in self.all]
        return min((steps + back[b].get(a, NEVER) for pairs in map(self.ordering_steps, self.regions) for a in self.all
                    for b, steps in distances(pairs, a).items()), default=NEVER)


def check_values(x, scene):
    for e in x.all:
        if x.get("read", e) is not None:
            source = x.get("source", e)
            assert (x.get("location", source), x.get("written", source)) == (x.get("location", e), x.get("read", e))
    state = dict(pair.split("=") for pair in scene.get("state", "").split())
    for location in {event.get("location") for event in x.events} - {None}:
        writes = sorted((e["rank"], e["kind"], e["written"]) for e in x.events
                        if e.get("location") == location and "rank" in e)
        assert [rank for rank, _, _ in writes] == list(range(len(writes))) and writes[0][1] == "initial"
        assert state.get(location, writes[-1][2]) == writes[-1][2]


def check_rule(x, scene):
    cycle, rule = scene["cycle"], scene["rule"]
    kinds = [edge["kind"] for edge in cycle]
    if rule == "atomicity":
        assert len(cycle) == 2 and set(kinds) <= COMMUNICATION and "update" in x.get("kind", *[e["to"] for e in cycle])
    elif rule == "coherence":
        ordered = [(edge["from"], edge["to"]) for edge in cycle if edge["kind"] not in COMMUNICATION]
        assert ordered and set(kinds[len(ordered):]) <= COMMUNICATION
        assert any(set(ordered) <= x.ordering_steps(region) for region in x.regions)
        assert len(cycle) == x.shortest_incoherence()
    elif rule == "interleaving":
        assert x.model == "sc" and "synchronises" not in kinds
        assert len(cycle) == x.shortest_cycle(GIVEN | COMMUNICATION)
    elif rule == "no-thin-air":
        assert x.model == "rc11" and set(kinds) <= GIVEN | {"reads-from"}
    elif rule == "seq-cst":
        assert any(x.get("order", edge["to"]) == "seq_cst" for edge in cycle)
    else:
        write, read = scene["edges"][0]["from"], scene["edges"][0]["to"]
        assert rule == "visibility" and x.get("order", read) is None and not x.happens_before(write, read)
    assert cycle or rule == "visibility"


def check_allowed(x, scene):
    for race in (edge for edge in scene["edges"] if edge["kind"] == "race"):
        a, b = race["from"], race["to"]
        assert x.get("location", a) == x.get("location", b) and x.get("written", a, b) != [None, None]
        assert not (x.happens_before(a, b) or x.happens_before(b, a))
        assert None in x.get("order", a, b) or not x.inclusive(x.get("spaces", a)[0], a, b)
    assert x.model == "sc" or x.shortest_incoherence() >= NEVER
    if "Nothing is reordered" in " ".join(scene["sentences"]):
        assert x.shortest_cycle(GIVEN | COMMUNICATION) == NEVER


def check_carriers(x, scene):
    """Each step that synchronises comes with the atomics that carry it, and the steps that join them."""
    def drawn(*kinds):
        return {(edge["from"], edge["to"]) for edge in scene["cycle"] + scene["edges"] if edge["kind"] in kinds}
    for release, acquire in drawn("synchronises"):
        writes = [release] if x.get("location", release) else [b for a, b in drawn("program") if a == release]
        reads = [acquire] if x.get("location", acquire) else [a for a, b in drawn("program") if b == acquire]
        links = drawn("reads-from", "release-sequence") | ({(release, acquire)} & x.edges["reads-from"])
        assert any(read in distances(links, write) for write in writes for read in reads), (release, acquire)


def check_scene(record, scene):
    x = Execution(record, scene)
    check_values(x, scene)
    cycle = scene["cycle"]
    assert all(edge["to"] == following["from"] for edge, following in zip(cycle, cycle[1:] + cycle[:1]))
    for edge in cycle + scene["edges"]:
        assert edge["kind"] in ("race", "missing") or (edge["from"], edge["to"]) in x.edges[edge["kind"]], edge
    check_carriers(x, scene)
    (check_rule if "rule" in scene else check_allowed)(x, scene)

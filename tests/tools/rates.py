"""Prints the rate that each use of support/sampling.py should state, from a log that LITMUS_RATES named."""

import json
import sys
from collections import defaultdict

uses = defaultdict(list)
with open(sys.argv[1]) as log:
    for run in map(json.loads, log):
        uses[run["use"], run["rate"]].append(run["events"] / run["instances"])

print("measured    stated  runs")
for (use, stated), rates in sorted(uses.items()):
    positive = [rate for rate in rates if rate]
    measured = min(positive, default=0) * len(positive) / len(rates)
    print(f"{measured:8.1g}  {stated:8.1g}  {len(rates):4}  {use}")

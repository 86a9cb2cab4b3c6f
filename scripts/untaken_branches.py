#!/usr/bin/env python3
"""usage: untaken_branches.py REASONS EXPORT...

Merges `llvm-cov export` files by place in the source, since builds of the library differ. Fails on a
function that never ran, an outcome with neither a count nor a reason, and a reason that is not needed.
"""
import csv
import json
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

MODULES = ("heap", "arena", "pool", "slab")


class Outcome(NamedTuple):
    """One way that one condition can go. Lines and columns count from 1."""

    file: Path
    line: int
    column: int
    end_line: int
    end_column: int
    value: str

    def key(self) -> tuple[str, str, str]:
        """How the list of reasons names it, so that the list outlives edits to other lines."""
        lines = self.file.read_text().splitlines()[self.line - 1 : self.end_line]
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return str(self.file), " ".join(" ".join(lines).split()), self.value


def count(exports: list[Path]) -> tuple[Counter[Outcome], Counter[tuple[Path, int]]]:
    """How often each outcome came about, and how often each function ran."""
    folders = {Path("src", module).resolve() for module in MODULES}
    outcomes: Counter[Outcome] = Counter()
    calls: Counter[tuple[Path, int]] = Counter()
    for export in exports:
        for function in json.loads(export.read_text())["data"][0]["functions"]:
            file = Path(function["filenames"][0]).resolve()
            if file.parent not in folders:
                continue
            file = file.relative_to(Path.cwd())
            calls[file, function["regions"][0][0]] += function["count"]
            for *place, trues, falses, file_index, _, _ in function["branches"]:
                if file_index == 0:
                    outcomes[Outcome(file, *place, "true")] += trues
                    outcomes[Outcome(file, *place, "false")] += falses
    return outcomes, calls


def main(reasons_file: Path, exports: list[Path]) -> int:
    with reasons_file.open(newline="") as rows:
        table = csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)
        reasons = Counter((row["file"], row["condition"], row["never"]) for row in table)
    outcomes, calls = count(exports)
    untaken = sorted(outcome for outcome, times in outcomes.items() if times == 0)

    faults = [f"{file}:{line}: never runs" for (file, line), times in calls.items() if times == 0]
    for outcome in untaken:
        key = outcome.key()
        if reasons[key] > 0:
            reasons[key] -= 1
        else:
            faults.append(f"{outcome.file}:{outcome.line}: never {outcome.value}: {key[1]}")
    faults += [f"{reasons_file}: not needed: {' '.join(key)}" for key in reasons.elements()]

    print(f"{'module':8}{'outcomes':>10}{'taken':>8}{'untaken':>9}")
    for module in MODULES:
        total = sum(outcome.file.parent.name == module for outcome in outcomes)
        missed = sum(outcome.file.parent.name == module for outcome in untaken)
        print(f"{module:8}{total:10}{total - missed:8}{missed:9}")
        if total == 0:
            faults.append(f"src/{module}: nothing was measured")
    print("\n".join(faults) or f"Each untaken outcome has its reason in {reasons_file}.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]]))

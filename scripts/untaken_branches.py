#!/usr/bin/env python3
"""usage: untaken_branches.py REASONS EXPORT...

Merges `llvm-cov export` files by place in the source, since builds of the library differ. Fails on an
outcome with neither a count nor a reason, and on a reason that is not needed.
"""
import csv
import json
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

MODULES = ("heap", "arena", "pool", "slab")

# A count that is worked out by subtraction, and wrongly, wraps to more than this.
MOST_TIMES = 2**48


class Outcome(NamedTuple):
    """That a condition is "true" or "false", or a function is "called". Places count from 1."""

    module: str
    file: Path
    line: int
    column: int
    end_line: int
    end_column: int
    value: str
    function: str = ""

    def key(self) -> tuple[str, str, str]:
        """How the list of reasons names it, so that the list outlives edits to other lines."""
        lines = self.file.read_text().splitlines()[self.line - 1 : self.end_line]
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return str(self.file), self.function or " ".join(" ".join(lines).split()), self.value


def count(exports: list[Path]) -> Counter[Outcome]:
    """How often each outcome came about."""
    modules = {Path("src", module).resolve(): module for module in MODULES}
    outcomes: Counter[Outcome] = Counter()
    names: dict[tuple[Path, int], str] = {}  # Some functions have another in each build.
    for export in exports:
        for function in json.loads(export.read_text())["data"][0]["functions"]:
            # The function's own file, then those of the macros that it uses.
            files = [Path(name).resolve() for name in function["filenames"]]
            module = modules.get(files[0].parent)
            if module is None:
                continue
            file = files[0].relative_to(Path.cwd())
            body = function["regions"][0][:4]
            name = names.setdefault((file, body[0]), function["name"].rpartition(":")[2])
            outcomes[Outcome(module, file, *body, "called", name)] += function["count"]
            for *place, trues, falses, file_index, _, _ in function["branches"]:
                file = files[file_index].relative_to(Path.cwd())
                outcomes[Outcome(module, file, *place, "true")] += trues
                outcomes[Outcome(module, file, *place, "false")] += falses
    return outcomes


def print_table(outcomes: Counter[Outcome]) -> None:
    print(f"{'module':8}{'functions':>10}{'called':>10}{'outcomes':>10}{'taken':>10}")
    for module in MODULES:
        own = [outcome for outcome in outcomes if outcome.module == module]
        calls = [outcomes[outcome] > 0 for outcome in own if outcome.function]
        branches = [outcomes[outcome] > 0 for outcome in own if not outcome.function]
        print(f"{module:8}{len(calls):10}{sum(calls):10}{len(branches):10}{sum(branches):10}")


def main(reasons_file: Path, exports: list[Path]) -> int:
    with reasons_file.open(newline="") as rows:
        table = csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)
        reasons = Counter((row["file"], row["code"], row["never"]) for row in table if row["reason"])
    outcomes = count(exports)

    measured = {outcome.module for outcome in outcomes}
    faults = [f"src/{module}: nothing was measured" for module in MODULES if module not in measured]
    for outcome, times in sorted(outcomes.items()):
        if times > MOST_TIMES:
            faults.append(f"{outcome.file}:{outcome.line}: the count has wrapped")
        elif times == 0 and reasons[outcome.key()] > 0:
            reasons[outcome.key()] -= 1
        elif times == 0:
            faults.append(f"{outcome.file}:{outcome.line}: never {outcome.value}: {outcome.key()[1]}")
    faults += [f"{reasons_file}: not needed: {' '.join(key)}" for key in reasons.elements()]

    print_table(outcomes)
    print("\n".join(faults) or f"What is missing has its reason in {reasons_file}.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]]))

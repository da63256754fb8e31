"""Measures cyclic beside its peers, and prints the table in docs/performance.md.

Each option selects one group of rows. Needs Linux, GNU time, and tests/bench/requirements.txt.
"""

import argparse
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

import features
import judge
import matrices
import models
import recurrences
from timing import ROOT, SCRATCH, Row


def rows(options: argparse.Namespace) -> Iterator[Row]:
    if options.dice:
        yield from judge.dice(options.dice)
    if options.maze:
        yield from judge.maze(options.maze)
    if options.recurrences:
        yield from recurrences.recurrences()
    if options.storm:
        yield from models.storm(options.storm, options.models, options.index)
    if options.dense:
        yield from matrices.dense()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dice", type=shlex.split, metavar="COMMAND", help="a solution of the dice game")
    parser.add_argument("--maze", type=shlex.split, metavar="COMMAND", help="a solution of the maze")
    parser.add_argument("--recurrences", action="store_true", help="against Storm, icepool, C++, SciPy and FLINT")
    parser.add_argument("--storm", type=shlex.split, metavar="COMMAND", help="times Storm; see docs/performance.md")
    parser.add_argument("--models", type=Path, default=ROOT / "target" / "drn", help="the folder of NAME.drn files")
    parser.add_argument("--index", type=Path, default=ROOT / "target" / "drn" / "index.tsv", help="their questions")
    parser.add_argument("--dense", action="store_true", help="against LAPACK, nalgebra and FLINT")
    parser.add_argument("--features", nargs="?", const="", metavar="WORD", help="the table of features, with no peer")
    options = parser.parse_args()
    subprocess.run(["cargo", "install", "-q", "--locked", "--path", ROOT, "--root", SCRATCH], check=True)
    is_alone = options.features is not None
    print(features.HEADER if is_alone else Row.HEADER)
    for row in features.features(options.features) if is_alone else rows(options):
        print(row, flush=True)


if __name__ == "__main__":
    main()

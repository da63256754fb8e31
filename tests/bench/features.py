"""Every feature through the command and the library, in each number type, at two sizes."""

import random
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import isqrt
from pathlib import Path

from judge import dice_text
from timing import CYCLIC, SCRATCH, duration, library_seconds, peak_megabytes, scratch_file, seconds

HEADER = (
    "| Work | Numbers | Size | Command | Library | Memory | Time and memory against a tenth of the size |\n"
    "|---|---|---|---|---|---|---|"
)
NUMBERS = {"decimal": [], "modular": ["--mod", "998244353"], "exact": ["--exact"]}
THOUSAND, MILLION = 10**3, 10**6


@dataclass
class Feature:
    name: str
    write: Callable[[int], Path]
    # The larger size for each kind of NUMBERS; 0 leaves it out.
    sizes: tuple[int, int, int]
    job: str = "solve"


def shape(name: str) -> Callable[[int], Path]:
    text = (Path(__file__).parent / "shapes" / f"{name}.dp").read_text()
    return lambda size: scratch_file("feature.dp", text.replace("param n = 100", f"param n = {size}"))


def edge_list(size: int) -> Path:
    """Short random hops round a ring, with a way out of every tenth state."""
    draw, lines = random.Random(size), ["from,to,count"]
    for state in range(size):
        lines += [f"s{state},s{(state + hop) % size},{draw.randint(1, 9)}" for hop in (1, *draw.sample([-2, -1, 2], 2))]
        lines += [f"s{state},{draw.choice(['won', 'lost'])},1"] * (state % 10 == 0)
    return scratch_file("feature.csv", "\n".join(lines))


def matrix(size: int) -> Path:
    """Random integers on the pattern of a square grid, and a right-hand side beside them."""
    draw, side = random.Random(size), isqrt(size)
    size, banner = side * side, "%%MatrixMarket matrix {} integer general\n"
    places = [(i, j) for i in range(size) for j in (i - side, i - 1, i, i + 1, i + side) if 0 <= j < size]
    entries = "".join(f"{i + 1} {j + 1} {draw.randint(1, 9) + 12 * (i == j)}\n" for i, j in places)
    scratch_file("feature-rhs.mtx", f"{banner.format('array')}{size} 1\n" + "1\n" * size)
    return scratch_file("feature.mtx", f"{banner.format('coordinate')}{size} {size} {len(places)}\n{entries}")


def dice(size: int) -> Path:
    return scratch_file("feature.txt", dice_text([[size, 20, 20, 20, 1, 2, 3]]))


def maze(size: int) -> Path:
    draw, side = random.Random(size), isqrt(size)
    cells = draw.choices("#.ABCDE", weights=[2, 6, 1, 1, 1, 1, 1], k=side * side)
    # Open first and last rows, so that neither end is walled in.
    cells[:side], cells[-side:] = "$".ljust(side, "."), "@".rjust(side, ".")
    grid = "".join("".join(cells[row : row + side]) + "\n" for row in range(0, side * side, side))
    return scratch_file("feature.txt", f"{side} {side} 5 9\n{grid}{' '.join(map(str, range(1, 33)))}\n")


FEATURES = [
    Feature("long chain", shape("chain"), (MILLION, MILLION, 100 * THOUSAND)),
    Feature("the same as a closure", shape("chain"), (MILLION, MILLION, 100 * THOUSAND), "model"),
    Feature("reset that touches all", shape("reset"), (MILLION, MILLION, THOUSAND)),
    Feature("tree", shape("tree"), (MILLION, MILLION, 100 * THOUSAND)),
    Feature("2-D grid", shape("square"), (100 * THOUSAND, 100 * THOUSAND, 10 * THOUSAND)),
    Feature("3-D grid", shape("cube"), (300 * THOUSAND, 30 * THOUSAND, 3 * THOUSAND)),
    Feature("bit masks", shape("masks"), (2**17, 2**12, 2**10)),
    Feature("random graph", shape("random"), (MILLION, 5 * THOUSAND, THOUSAND)),
    Feature("dense block, by terms", shape("dense"), (MILLION, MILLION, 40 * THOUSAND)),
    Feature("tiny blocks with choices", shape("tiny-blocks"), (MILLION, MILLION, 100 * THOUSAND)),
    Feature("sums of 100 terms", shape("wide-sums"), (100 * THOUSAND, 100 * THOUSAND, THOUSAND)),
    Feature("distinct factors", shape("distinct-factors"), (MILLION, MILLION, 10 * THOUSAND)),
    Feature("window of running sums", shape("running-sums"), (100 * THOUSAND, MILLION, 10 * THOUSAND)),
    *(
        Feature(f"table, {job}", edge_list, (100 * THOUSAND, 100 * THOUSAND, 300), job)
        for job in ("chance", "steps", "variance", "visits", "within")
    ),
    Feature("table, distribution", edge_list, (100 * THOUSAND, 0, 0), "distribution"),
    Feature("matrix, solution", matrix, (100 * THOUSAND, 100 * THOUSAND, THOUSAND), "rhs"),
    Feature("matrix, determinant", matrix, (100 * THOUSAND, 100 * THOUSAND, THOUSAND), "determinant"),
    Feature("matrix, rank", matrix, (0, 0, 100 * THOUSAND), "rank"),
    Feature("matrix, inverse", matrix, (400, 400, 100), "inverse"),
    Feature("dice, by n", dice, (MILLION, MILLION, 10 * THOUSAND), "dice"),
    Feature("maze, by cells", maze, (0, 0, 250 * THOUSAND), "maze"),
    Feature("`--all` on the chain", shape("chain"), (MILLION, MILLION, 100 * THOUSAND), "all"),
    Feature("`--policy` on tiny blocks", shape("tiny-blocks"), (MILLION, MILLION, 100 * THOUSAND), "policy"),
    *(
        Feature(f"`{job}` on the 2-D grid", shape("square"), (100 * THOUSAND, 0, 0), job)
        for job in ("verify", "explain", "export")
    ),
]


def arguments(job: str, path: Path) -> list[str]:
    special = {
        "solve": ["solve"],
        "model": ["solve"],
        "all": ["solve", "--all"],
        "policy": ["solve", "--policy"],
        "within": ["solve", "--find", "chance", "--within", "100"],
        "rhs": ["solve", "--rhs", str(SCRATCH / "feature-rhs.mtx")],
        "export": ["export", "-o", str(SCRATCH / "exported.mtx")],
    }
    is_command = job in ("dice", "maze", "verify", "explain")
    return [*special.get(job, [job] if is_command else ["solve", "--find", job]), str(path)]


def measure(feature: Feature, numbers: str, size: int) -> str:
    times, peaks = [], []
    for count in (size // 10, size):
        path = feature.write(count)
        command = ["timeout", "30", CYCLIC, *arguments(feature.job, path), *NUMBERS[numbers]]
        peaks.append(peak_megabytes(command))
        times.append(min(seconds(command) for _ in range(3 if count < size else 1)))
    library = library_seconds(feature.job, size, numbers, str(path))
    growth = f"{times[1] / times[0]:.0f}x, {peaks[1] / peaks[0]:.0f}x"
    return f"{duration(times[1])} | {duration(library)} | {peaks[1]:.0f} MB | {growth}"


def features(word: str) -> Iterator[str]:
    for feature in (feature for feature in FEATURES if word in feature.name):
        for numbers, size in filter(lambda pair: pair[1], zip(NUMBERS, feature.sizes, strict=True)):
            try:
                figures = measure(feature, numbers, size)
            except subprocess.CalledProcessError:
                figures = "no answer in time | | |"
            yield f"| {feature.name} | {numbers} | {size:,} | {figures} |"

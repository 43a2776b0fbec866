"""All benchmarks, each in a process of its own.

xvfb-run -s "-screen 0 2880x1800x24" uv run --group bench benchmarks/run.py [PART ...] [--peers PYTHON] [--json OUT]
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

SIZES = ("default", "tenfold", "largest")
PARTS = ("launch", "frames", *SIZES, "files", "solvers")


def rows_of(python, script, *arguments, ratio=1):
    command = [python, str(Path(__file__).with_name(f"{script}.py")), *arguments]
    environment = os.environ | {"QT_SCALE_FACTOR": str(ratio)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        yield from (json.loads(line) for line in process.stdout if line.startswith("{"))
    if process.returncode:
        sys.exit(f"{script} failed")


def all_rows(flags):
    for part in flags.parts:
        for ratio in flags.ratios if part in ("frames", *SIZES) else [1]:
            yield from rows_of(sys.executable, *(["controls", part] if part in SIZES else [part]), ratio=ratio)
    if flags.peers:
        yield from rows_of(flags.peers, "peers")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--ratios", nargs="+", type=int, default=[1, 2], help="pixel ratios")
    parser.add_argument("--peers", metavar="PYTHON", help="of an environment with Orange and matplotlib")
    parser.add_argument("--json", type=Path)
    flags, rows = parser.parse_args(), []
    for row in all_rows(flags):
        if ours := next((one for one in rows if one["what"] == row.get("against")), None):
            row["times_ours"] = round(row["median"] / ours["median"], 1)
        rows.append(row)
        figures = ", ".join(f"{name} {value}" for name, value in row.items() if name != "what")
        print("MISS" if row.get("of_target", 0) > 1 else "    ", f"{row['what']}: {figures}", flush=True)
        if flags.json:
            flags.json.write_text(json.dumps(rows, indent=1))
    judged = [row["of_target"] for row in rows if "of_target" in row]
    print(f"{sum(share <= 1 for share in judged)} of {len(judged)} rows meet their target.")


if __name__ == "__main__":
    main()

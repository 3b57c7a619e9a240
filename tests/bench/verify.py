"""`battlelog verify` and `battlelog --help` as whole commands, beside those of the release ac5febe."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from domain.log.format import chain
from tests.bench.long_log import export_of_length
from tests.support.exports import KEY

BASELINE, ROOT = "ac5febe", Path(__file__).parents[2]
# The command, which then tells the peak memory in kB of itself and its one helper process, added up.
# Its own is read from /proc, since `getrusage` would start it at that of the benchmark.
COMMAND = """
import sys
from service.cli import app
try:
    app(prog_name="battlelog")
finally:
    import re, resource
    own = int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
    print(own + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""
SAME_PLAY = """
import sys
from tests.bench.long_log import export_of_length
sys.stdout.buffer.write(export_of_length(10_000, "long"))
"""


def main(folder, long_export):
    def run(code, *arguments, source=ROOT):
        """With compiled modules, as an installed command has."""
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "compiled")}
        command = [sys.executable, "-c", code, *arguments]
        return subprocess.run(command, cwd=source, env=env, check=True, capture_output=True)

    def timed(arguments, source=ROOT):
        start = time.perf_counter()
        peak = int(run(COMMAND, *arguments, source=source).stderr)
        return time.perf_counter() - start, peak / 1000

    def verifying(export, name):
        (path := folder / name).write_bytes(export)
        return "verify", path, "--key", chain.signed("", 0, "", KEY).key

    print("battlelog verify, as a whole command, with the peak memory of all its processes")
    for entries in (100, 5_000, 10_000, 20_000):
        export = long_export if entries == 10_000 else export_of_length(entries, "log")
        arguments = verifying(export, "export.jsonl")
        seconds, peak = sorted(timed(arguments) for _ in range(3))[1]
        print(f"  {entries:6,} entries ({len(export) / 1e6:4.1f} MB): {seconds:5.2f} s, {peak:.0f} MB")

    if not (baseline := checked_out(folder)):
        print(f"git does not have {BASELINE}, so the comparison with it is left out.")
        return
    theirs = verifying(run(SAME_PLAY, source=baseline).stdout, "theirs.jsonl")
    for label, target, ours, old, runs in (
        ("verify of 10,000 entries", "0.5, in 200 MB", verifying(long_export, "ours.jsonl"), theirs, 5),
        ("--help", "0.4", ["--help"], ["--help"], 15),
    ):
        now, then = zip(*[(timed(ours), timed(old, baseline)) for _ in range(runs)], strict=True)
        (seconds, peak), (before, _) = (map(median, zip(*each, strict=True)) for each in (now, then))
        print(
            f"  {label}, against {BASELINE}'s: {seconds / before:.2f} ({seconds:.2f} s / {before:.2f} s),"
            f" {peak:.0f} MB (target {target})"
        )


def checked_out(folder):
    (source := folder / BASELINE).mkdir()
    try:
        archive = subprocess.run(["git", "archive", BASELINE], cwd=ROOT, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    subprocess.run(["tar", "-x"], cwd=source, input=archive.stdout, check=True)
    return source

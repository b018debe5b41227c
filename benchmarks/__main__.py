"""Times matclust beside its fastest peers, and checks that they agree."""

from __future__ import annotations

import argparse
import pkgutil
import sys
import traceback
from importlib import import_module

from benchmarks import jobs, record
from benchmarks.job import Job
from benchmarks.measure import Result, measure


def all_jobs() -> list[Job]:
    """The jobs of every module in `benchmarks.jobs`, whole processes first."""
    names = [module.name for module in pkgutil.iter_modules(jobs.__path__)]
    names.sort(key=lambda name: name != "scripts")
    found = [job for name in names for job in import_module(f"benchmarks.jobs.{name}").JOBS]
    return sorted(found, key=lambda job: not job.whole_process)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="run the jobs whose name holds any of these")
    parser.add_argument("--kind", action="append", help="only this kind of data; may repeat")
    for flag, meaning in {
        "--headline": "only the jobs in the chart",
        "--processes": "only the whole processes",
        "--calls": "all but the whole processes",
        "--thorough": "run even the slowest peers on every kind of data",
        "--save": "keep the results, and rewrite the docs' tables and chart",
        "--redraw": "rewrite those from the kept results, and stop",
        "--list": "name the jobs, and stop",
    }.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    return parser


def _is_chosen(job: Job, asked: argparse.Namespace) -> bool:
    if asked.names and not any(name.lower() in job.name.lower() for name in asked.names):
        return False
    if job.whole_process:
        return not asked.calls
    return not asked.processes and (job.headline or not asked.headline)


def main() -> int:
    """Run the chosen jobs. The exit status is 1 if one failed, or differed from a peer."""
    parser = _parser()
    asked = parser.parse_args()
    chosen = [job for job in all_jobs() if _is_chosen(job, asked)]
    if not chosen:
        parser.error("no job has such a name; --list names them all")
    if asked.list:
        print("\n".join(job.name for job in chosen))
        return 0
    if asked.redraw:
        record.save([], all_jobs())
        return 0

    print(record.HEADER)
    results: list[Result] = []
    failed = False
    try:
        for job in chosen:
            kinds = [kind for kind in job.kinds if kind in (asked.kind or job.kinds)]
            try:
                for result in measure(job, kinds, asked.thorough):
                    results.append(result)
                    print(record.row(job, [result]), flush=True)
            except Exception:  # One broken job must not cost the whole pass.
                failed = True
                print(f"{job.name} failed.\n{traceback.format_exc()}", file=sys.stderr)
    finally:
        if asked.save and results:
            record.save(results, all_jobs())
    return int(failed or not all(result.agrees for result in results))


if __name__ == "__main__":
    sys.exit(main())

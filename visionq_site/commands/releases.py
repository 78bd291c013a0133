"""The commands that build, export and import releases."""

from pathlib import Path

import click
import msgspec

from accounts.access import Access
from accounts.errors import RefusedError
from benchmark.releases import requests
from benchmark.releases.frozen import Settings, Summary
from benchmark.releases.imports.report import Report
from benchmark.releases.models import Export, Forecast, Release
from benchmark.training.pairs import Orders
from benchmark.training.requests import request_pairs
from papers.files import scratch_folder, unzip
from papers.intake.kinds import is_hidden
from papers.intake.uploads import admit
from papers.intake.zips import zip_files
from papers.text import count_of
from visionq_site.commands.folders import require_empty
from visionq_site.commands.waiting import finish


def release(access: Access, changes: dict[str, object], *, new_split: bool, dry_run: bool, out: Path | None) -> None:
    """Settings that are not in `changes` are those of the project's last release."""
    if out:
        require_empty(out)
    last = access.project.releases.filter(is_imported=False).first()
    settings = msgspec.convert(
        msgspec.structs.asdict(last.summary.settings if last else Settings()) | changes, Settings
    )
    job = requests.request_release(access, settings, new_split=new_split, dry_run=dry_run)
    finish(job)
    if dry_run:
        _describe(Forecast.objects.get(project=access.project).summary)
        return
    built = access.project.releases.get(job=job)
    _describe(built.summary)
    if out:
        export(access, built.number, Export.Format.FOLDER, out)


def release_numbered(access: Access, number: int | None) -> Release:
    """By default the latest."""
    releases = access.project.releases
    if (chosen := (releases.filter(number=number) if number else releases).first()) is None:
        raise RefusedError(f"“{access.project}” has no release{f' {number}' if number else ''}.")
    return chosen


def export(access: Access, number: int | None, format: str, out: Path) -> None:
    require_empty(out)
    chosen = release_numbered(access, number)
    made = requests.request_export(access, chosen, Export.Format(format))
    finish(made.job)
    made.refresh_from_db()
    unzip(made.file, out)
    click.echo(f"{chosen} is in {out}.")


def export_pairs(access: Access, number: int | None, orders: str, out: Path) -> None:
    require_empty(out)
    made = request_pairs(access, release_numbered(access, number), Orders(orders))
    finish(made.job)
    made.refresh_from_db()
    unzip(made.file, out)
    click.echo(f"The pairs are in {out}.")


def import_release(access: Access, path: Path, *, dry_run: bool, skip_faults: bool) -> None:
    with scratch_folder() as scratch:
        if path.is_dir():
            inside = [
                file for file in sorted(path.rglob("*")) if file.is_file() and not is_hidden(file.relative_to(path))
            ]
            admit("folder.zip", sum(file.stat().st_size for file in inside))
            path = zip_files(inside, path, scratch / f"{path.resolve().name}.zip")
        with path.open("rb") as archive:
            upload = requests.receive_import(access, path.name, archive)
    finish(upload.job)
    upload.refresh_from_db()
    report = msgspec.convert(upload.report, Report)
    for remark in report.remarks:
        click.echo(f"{'Fault' if remark.is_fault else 'Note'}: {remark}")
    for summary in report.releases:
        _describe(summary)
    if report.faults and not skip_faults:
        raise RefusedError(f"Nothing was imported. Mend the {count_of(report.faults, 'fault')}, or give --skip-faults.")
    if not dry_run:
        finish(requests.apply_import(access, upload, skip_faults=skip_faults))


def _describe(summary: Summary) -> None:
    counts = summary.counts
    click.echo(f"{summary.project}: {count_of(counts.questions, 'question')} from {count_of(counts.papers, 'paper')}")
    lines = [
        f"{side.split}: {count_of(side.questions, 'question')}, {count_of(side.papers, 'paper')}"
        for side in counts.splits
    ]
    lines.append(f"benchmark set: {counts.benchmark:,}; training set: {counts.training:,}")
    lines += [f"left out: {count_of(n, 'data point')}. {cause}" for cause, n in summary.dropped_data_points.items()]
    lines += [f"left out: {count_of(n, 'question')}. {cause}" for cause, n in summary.dropped_questions.items()]
    lines += [f"would fail the gate {gate}: {count:,}" for gate, count in summary.failed_gates.items()]
    click.echo("\n".join(f"  {line}" for line in lines))

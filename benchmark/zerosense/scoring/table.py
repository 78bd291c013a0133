"""A result as a table."""

from benchmark.zerosense.scoring.result import Estimate, Result, Row
from papers.spreadsheets import csv_line

COLUMNS = "measure,quantity,size,axis,x,pairs,value,low,high,flag,not read in full,sampler,calibration"


def series_of(row: Row) -> dict[str, Estimate | None]:
    scores = {condition.label: score for condition, score in row.scores.items()}
    return {**scores, "Prior": row.prior, "Raw OCR": row.raw, "K": row.k}


def csv_of(result: Result) -> str:
    lines = [csv_line(COLUMNS.split(","))]
    for measure, curve in result.curves.items():
        for point, row in zip(result.points, curve.rows, strict=True):
            for name, found in series_of(row).items():
                where = [measure.label, name, point.label, result.axis_label, point.x, result.pairs]
                value = [found.value, *(found.interval or ("", "")), found.flag] if found else [""] * 4
                calibration = result.calibration_of(measure) if name in {"Raw OCR", "K"} else ""
                lines.append(csv_line([*where, *value, point.shortfall, result.sampler, calibration]))
    return "".join(lines)

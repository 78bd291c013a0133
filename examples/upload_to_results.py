"""Takes labels that you already have from PDFs to a leaderboard, through the API.

    VISIONQ_TOKEN=vq_... python upload_to_results.py labels.csv [--connection NAME --model MODEL]

labels.csv has the columns pdf, figure, claim, leaf and winner. Each row says that, in every example of a figure, the
method `winner` beats the other outputs. The script confirms the proposed panels and approves the records in your name,
so use it on figures that you have looked at. Its project is a solo one, and the release says so.
"""

import argparse
import csv
import io
import os
import sys
import time
import uuid
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

import httpx

COLUMNS = ["pdf", "figure", "claim", "leaf", "winner"]


class Workbench:
    def __init__(self, url, token):
        self.http = httpx.Client(base_url=f"{url}/api/v1/", headers={"Authorization": f"Bearer {token}"}, timeout=60)

    def send(self, method, path, **options):
        response = self.http.request(method, path, **options)
        if response.is_error:
            sys.exit(f"{method} {path}: {response.json()['error']['message']}")
        return response

    def post(self, path, **body):
        return self.send("POST", path, json=body).json()

    def get(self, path, **query):
        return self.send("GET", path, params=query or None).json()

    def list(self, path, **filters):
        page = self.get(path, **filters)
        rows = page["results"]
        while page["next"]:
            page = self.get(page["next"])
            rows += page["results"]
        return rows

    def wait(self, project):
        """Until the project's jobs have ended."""
        while any(job["finished_at"] is None for job in self.list(f"{project}jobs/")):
            time.sleep(0.3)
        for job in self.list(f"{project}jobs/", state="failed"):
            sys.exit(f"{job['title']}: {job['message']}")


def read_labels(path):
    try:
        rows = csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig").strip()))
    except UnicodeError:
        sys.exit(f"{path} is not UTF-8. Save it as “CSV UTF-8”.")
    if not set(COLUMNS) <= set(rows.fieldnames or []):
        sys.exit(f"The first line of {path} must name these columns, between commas: {', '.join(COLUMNS)}.")
    labels = [{name: (row[name] or "").strip() for name in COLUMNS} for row in rows]
    return [label for label in labels if any(label.values())]


def annotate(api, project, pdf, number, labels):
    [paper] = api.list(f"{project}papers/", file=pdf.name)
    figures = api.list(f"{project}figures/", paper_id=paper["id"], number=number)
    if not figures:
        sys.exit(f"No figure {number} was found in {pdf}.")
    sheet = api.post(f"{project}sheets/", figure_id=figures[0]["id"])
    content = sheet["content"]
    for panel in content["panels"]:
        panel["origin"] = "confirmed"
    outputs = {each["name"]: each["key"] for each in content["methods"] if each["role"] in ("proposed", "baseline")}
    for row, label in enumerate(labels):
        if label["winner"] not in outputs:
            sys.exit(f"Figure {number} of {pdf} has no output “{label['winner']}”. It has: {', '.join(outputs)}.")
        winner = outputs[label["winner"]]
        content["claims"].append({"key": f"c{row}", "text": label["claim"]})
        for example in content["examples"]:
            present = {panel["method"] for panel in content["panels"] if panel["example"] == example["key"]}
            point = {"key": f"d{row}{example['key']}", "example": example["key"], "claim": f"c{row}", "scope": "figure"}
            rivals = [key for key in outputs.values() if key in present and key != winner]
            content["points"].append(
                point | {"winner": winner, "rivals": rivals, "leaf": label["leaf"], "confirmed": True}
            )
    save = {"content": content, "base_revision": sheet["revision"], "save_id": uuid.uuid4().hex}
    saved = api.send("PUT", f"sheets/{sheet['id']}/content/", json=save).json()
    api.post(f"sheets/{sheet['id']}/submit/", revision=saved["revision"])


def approve_what_passes(api, project):
    for point in api.list(f"{project}data-points/", state="submitted"):
        address = f"{project}data-points/{point['id']}/"
        examined = api.get(address)
        if examined["findings"]:
            print(f"Left for review in the browser: {examined['findings'][0]['message']}")
        else:
            api.post(f"{address}verdict/", verdict="approve", fingerprint=examined["fingerprint"])


def add_judge(api, project, connection_name, model):
    connections = {each["name"]: each["id"] for each in api.list(f"{project}connections/")}
    if connection_name not in connections:
        sys.exit(f"No connection “{connection_name}” is open to this project.")
    return api.post(f"{project}judges/", connection=connections[connection_name], model=model)["id"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--connection")
    parser.add_argument("--model")
    options = parser.parse_args()
    api = Workbench(options.url, os.environ["VISIONQ_TOKEN"])
    by_figure = defaultdict(list)
    for label in read_labels(options.labels):
        by_figure[options.labels.parent / label["pdf"], label["figure"]].append(label)

    slug = api.post("projects/", name=options.labels.stem, mode="solo")["slug"]
    project = f"projects/{slug}/"
    judges = [add_judge(api, project, options.connection, options.model)] if options.model else []
    for pdf in sorted({pdf for pdf, _ in by_figure}):
        api.send("PUT", f"{project}uploads/{quote(pdf.name)}", content=pdf.read_bytes())
    api.wait(project)
    for (pdf, number), labels in by_figure.items():
        annotate(api, project, pdf, number, labels)
    api.wait(project)  # Workers look for text in the crops before they can be approved.
    approve_what_passes(api, project)

    api.post(f"{project}releases/")
    api.wait(project)
    api.post(f"{project}releases/1/runs/", judges=judges, baselines=["random", "sharpness"])
    api.wait(project)
    for place in api.get(f"{project}releases/1/leaderboards/")[0]["places"]:
        score, (low, high) = place["score"], place["score"]["wilson"]
        interval = f"95% interval {low:.0%} to {high:.0%}, chance {score['chance']:.0%}"
        print(f"{place['name']}: {score['correct']} of {score['n']} ({interval})")
    Path(f"{slug}.zip").write_bytes(api.send("GET", f"{project}releases/1/exports/folder.zip").content)
    print(f"The release is in {slug}.zip, and the project at {options.url}/p/{slug}/.")


if __name__ == "__main__":
    main()

"""Croissant 1.0 metadata for our folder."""

from typing import Any

from benchmark.releases.folder import QUESTIONS
from benchmark.releases.frozen import Summary

TERMS = (
    "citeAs column data dataType examples extract field fileObject fileProperty fileSet format includes isLiveDataset "
    "jsonPath key md5 parentField path recordSet references regex repeated replace separator source subField transform"
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    **{term: f"cr:{term}" for term in TERMS.split()},
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
}
FIELDS = {
    "id": ("sc:Text", "Stable across releases."),
    "paper_id": ("sc:Text", "The paper that the question comes from."),
    "split": ("sc:Text", "train, validation or test."),
    "in_benchmark": ("sc:Boolean", "Whether it is in the benchmark set."),
    "in_training": ("sc:Boolean", "Whether it is in the training set."),
    "question": ("sc:Text", "The text that a judge is shown."),
    "composite": ("sc:Text", "The path of the image that a judge is shown."),
    "answer": ("sc:Text", "The letter of the authors' winner."),
    "axis": ("sc:Text", "The criterion's axis in the codebook."),
    "leaf": ("sc:Text", "The criterion's leaf in the codebook."),
}


def croissant_of(summary: Summary, questions_sha256: str) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"questions/{name}",
            "name": name,
            "description": description,
            "dataType": kind,
            "source": {"fileObject": {"@id": QUESTIONS}, "extract": {"column": name}},
        }
        for name, (kind, description) in FIELDS.items()
    ]
    file = {"contentUrl": QUESTIONS, "encodingFormat": "application/jsonlines", "sha256": questions_sha256}
    return {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": summary.project,
        "description": "Blind, criterion-conditioned multiple-choice questions for vision-language judges.",
        "license": "See LICENSES.md",
        "distribution": [{"@type": "cr:FileObject", "@id": QUESTIONS, "name": QUESTIONS, **file}],
        "recordSet": [{"@type": "cr:RecordSet", "@id": "questions", "name": "questions", "field": fields}],
    }

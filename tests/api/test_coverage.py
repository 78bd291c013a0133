from tests import factories


def test_a_table_counts_validated_records_or_also_submitted_ones_or_a_release(api, admin, annotator):
    factories.approve(admin, factories.submitted_sheet(annotator))
    factories.release(admin)
    factories.approve(admin, factories.submitted_sheet(annotator))
    factories.submitted_sheet(annotator)

    def detail(query):
        table = api(f"GET coverage/leaves/?{query}")
        return next(dict(zip(table["header"], row, strict=True)) for row in table["rows"] if row[0] == "Detail")

    assert [detail(query)["data points"] for query in ("release=1", "", "with_submitted=true")] == [2, 4, 6]
    assert all(api(f"GET coverage/{name}/")["header"] for name in api("GET coverage/"))
    api("GET coverage/nothing/", status=404)

import pytest

from tests import factories


def test_the_log_shows_who_did_what(admin, annotator, client_of):
    factories.decide(admin, factories.submitted_sheet(annotator).data_points.first(), "reject", note="<i>Wrong</i>")
    page = client_of(admin).get("/p/lab/settings/audit/")
    assert [(str(event.actor), str(event)) for event in page.context["page"]] == [
        ("admin", "Data point rejected"),
        ("annotator", "Sheet submitted"),
    ]
    assert "note: &lt;i&gt;Wrong&lt;/i&gt;" in page.text


def test_the_database_refuses_to_change_or_delete_an_entry(site):
    site.shell("from accounts.projects import create_project; create_project(None, 'Lab', 'team')")
    for statement in ("UPDATE accounts_auditevent SET action = 'other'", "DELETE FROM accounts_auditevent"):
        with pytest.raises(Exception, match="The audit log is append-only"):
            site.query(statement)

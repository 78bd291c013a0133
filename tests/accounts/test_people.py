import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import Client

from accounts import invitations, people, projects
from accounts.errors import RefusedError
from accounts.models import ApiToken, Role, User
from accounts.tokens import create_token, owner_of
from tests import factories

NEW = "staple battery horse"
CHOICE = {"new_password1": NEW, "new_password2": NEW}


def test_a_reset_link_works_once_and_ends_other_logins_and_tokens(annotator, site_admin, client_of, client):
    elsewhere, token = client_of(annotator), create_token(annotator.user, "Script")
    shown = client_of(site_admin).post(f"/people/{annotator.user.pk}/", {"action": "reset"})
    link = re.search(r'value="http://testserver(/reset/[^"]+)"', shown.text)[1]

    assert "Your password is changed" in client.post(link, CHOICE, follow=True).text
    assert User.objects.get(username="annotator").check_password(NEW)
    assert (elsewhere.get("/").url, owner_of(token)) == ("/login/?next=/", None)
    assert Client().post(link, CHOICE).status_code == 404
    logged = annotator.project.audit_events.order_by("pk").values_list("actor__username", "action")
    assert list(logged) == [("root", "account.reset_link_made"), ("annotator", "account.password_reset")]


def test_a_reset_link_lasts_a_day_and_fits_one_account(annotator, reviewer, client, monkeypatch):
    link = people.reset_link(None, annotator.user)
    assert client.get(link.replace(f"/{annotator.user.pk}.", f"/{reviewer.user.pk}.")).status_code == 404
    assert client.get(f"/reset/{'9' * 5000}.x/").status_code == 404
    assert client.get(link).status_code == 200
    monkeypatch.setattr(default_token_generator, "_now", lambda: datetime.now() + timedelta(hours=25))  # noqa: DTZ005
    assert client.get(link).status_code == 404


def test_a_closed_account_loses_every_way_in_and_keeps_its_work(admin, site_admin, client_of, client):
    sheet, token = factories.submitted_sheet(admin), create_token(admin.user, "Script")
    invitation, logged_in = invitations.invite(admin, Role.ADMIN), client_of(admin)
    client_of(site_admin).post(f"/people/{admin.user.pk}/", {"action": "close"})

    login = {"login": "admin", "password": factories.PASSWORD}
    assert "This account is closed" in client.post("/login/", login, follow=True).text
    assert logged_in.get("/").status_code == 302
    assert (owner_of(token), invitations.open_invitation(invitation)) == (None, None)
    assert admin.project.sheets.get(author=admin.user) == sheet

    client_of(site_admin).post(f"/people/{admin.user.pk}/", {"action": "reopen"})
    assert client.post("/login/", login).url == "/"


@pytest.mark.parametrize("change", [people.set_open, people.set_site_admin])
def test_a_site_admin_cannot_shut_themselves_out(site_admin, change):
    with pytest.raises(RefusedError, match="Another site admin"):
        change(site_admin, site_admin, False)


def test_a_removed_admin_cannot_return_by_their_own_invitation(admin):
    leaver = factories.member(admin.project, "leaver", Role.ADMIN)
    token = invitations.invite(leaver, Role.ADMIN)
    projects.change_role(admin, admin.project.memberships.get(user=leaver.user), None)
    assert invitations.open_invitation(token) is None


def test_a_token_is_shown_once_stored_as_a_hash_and_can_be_revoked(annotator, client_of):
    client = client_of(annotator)
    token = re.search(r'value="(vq_[^"]+)"', client.post("/tokens/", {"name": "Detector"}).text)[1]
    assert owner_of(token) == annotator.user
    assert token not in client.get("/tokens/").text + str(ApiToken.objects.values())
    client.post(f"/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert owner_of(token) is None

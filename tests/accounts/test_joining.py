from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import invitations
from accounts.models import Invitation, Role, User
from tests.factories import PASSWORD


def account(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


def test_the_first_start_link_makes_one_admin_and_then_dies(db, client):
    link = f"/start/{invitations.setup_token()}/"
    home = client.post(link, account("first"), follow=True)
    assert "Explore the demo" in home.text
    assert "Add papers" in home.text
    assert client.post(link, account("second")).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


def test_a_guessed_first_start_link_makes_nobody(db, client):
    assert client.post(f"/start/{'0' * 32}/", account("intruder")).status_code == 404
    assert not User.objects.exists()


def test_an_invitation_admits_one_person_in_its_role(admin, client):
    token = invitations.invite(admin, Role.REVIEWER)
    assert token not in str(Invitation.objects.values())
    assert client.post(f"/join/{token}/", account("newcomer")).url == "/p/lab/"
    assert admin.project.memberships.get(user__username="newcomer").role == Role.REVIEWER
    client.logout()
    assert client.post(f"/join/{token}/", account("latecomer")).status_code == 404
    assert not User.objects.filter(username="latecomer").exists()


def test_an_expired_invitation_admits_nobody(admin, client):
    token = invitations.invite(admin, Role.ADMIN)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(f"/join/{token}/", account("late")).status_code == 404


@pytest.mark.parametrize("form", [account("ADMIN"), {**account("new"), "password1": "short", "password2": "short"}])
def test_a_taken_name_or_weak_password_leaves_the_invitation_open(admin, client, form):
    token = invitations.invite(admin, Role.ANNOTATOR)
    assert client.post(f"/join/{token}/", form).context["form"].errors
    assert invitations.open_invitation(token)


def test_someone_with_an_account_joins_with_it(admin, outsider, client_of):
    client_of(outsider).post(f"/join/{invitations.invite(admin, Role.ANNOTATOR)}/")
    assert admin.project.memberships.get(user=outsider.user).role == Role.ANNOTATOR


def test_following_a_link_never_lowers_a_role(admin, client_of):
    client_of(admin).post(f"/join/{invitations.invite(admin, Role.ANNOTATOR)}/")
    assert admin.project.memberships.get(user=admin.user).role == Role.ADMIN


def test_login_ignores_the_case_of_the_name(annotator, client):
    assert client.post("/login/", {"login": "Annotator", "password": PASSWORD}).url == "/"


def test_repeated_wrong_passwords_lock_the_login_for_a_while(annotator, client):
    for _ in range(5):
        client.post("/login/", {"login": "annotator", "password": "wrong"})
    assert "Too many failed login attempts" in client.post("/login/", {"login": "annotator", "password": PASSWORD}).text


def test_a_password_can_be_changed(annotator, client_of):
    new = "staple battery horse"
    client_of(annotator).post("/password/", {"oldpassword": PASSWORD, "password1": new, "password2": new})
    assert User.objects.get(username="annotator").check_password(new)

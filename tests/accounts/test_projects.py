import pytest

from accounts.errors import RefusedError
from accounts.models import Role
from accounts.projects import change_role, create_project
from tests import factories


def test_projects_with_one_name_or_no_latin_letters_get_their_own_addresses(admin):
    names = ["Lab", "Lab", "实验室"]
    assert [create_project(admin.user, name, "team").project.slug for name in names] == ["lab-2", "lab-3", "project"]


@pytest.mark.parametrize("role", [Role.REVIEWER, None])
def test_the_only_admin_cannot_step_down(admin, role):
    with pytest.raises(RefusedError, match="only admin"):
        change_role(admin, admin.project.memberships.get(), role)


def test_a_removed_member_loses_access_and_their_work_stays(admin, annotator, client_of):
    factories.submitted_sheet(annotator)
    change_role(admin, admin.project.memberships.get(user=annotator.user), None)
    assert client_of(annotator).get("/p/lab/").status_code == 404
    assert admin.project.data_points.filter(sheet__author=annotator.user).count() == 2


def test_home_lists_only_ones_own_projects(admin, outsider, site_admin, client_of):
    def listed(who):
        return [project.name for project in client_of(who).get("/").context["projects"]]

    assert (listed(admin), listed(outsider), listed(site_admin)) == (["Lab"], ["Other"], ["Lab", "Other"])

from allauth.account import views as allauth
from django.urls import path

from accounts import account_views, views

# Only these of allauth's pages are routed: there is no open sign-up, and no mail server to reset a password with.
site_patterns = [
    path("", views.home, name="home"),
    path("login/", allauth.login, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("login/closed/", allauth.account_inactive, name="account_inactive"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("tokens/", account_views.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", account_views.revoke_token, name="revoke_token"),
    path("people/", account_views.people_list, name="people"),
    path("people/<int:user_id>/", account_views.change_person, name="change_person"),
    path("reset/<str:token>/", account_views.reset_password, name="reset_password"),
    path("start/<str:token>/", views.first_start, name="first_start"),
    path("join/<str:token>/", views.join, name="join"),
    path("projects/new/", views.new_project, name="new_project"),
]
page_patterns = [
    path("settings/", views.project_settings, name="settings"),
    path("settings/audit/", views.audit_log, name="audit_log"),
    path("invitations/", views.invite, name="invite"),
    path("invitations/<int:invitation_id>/withdraw/", views.withdraw_invitation, name="withdraw_invitation"),
    path("members/<int:membership_id>/", views.change_member, name="change_member"),
]

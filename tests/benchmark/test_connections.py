import pytest

from accounts.errors import RefusedError
from benchmark.providers.models import Connection

FORM = {"name": "Lab server", "base_url": "http://127.0.0.1:9000/v1/chat/completions/", "concurrency": 4}
FORM["api"] = "openai"


@pytest.fixture
def client(site_admin, client_of):
    client = client_of(site_admin)
    client.post("/connections/", {**FORM, "key": " sk-very-secret "})
    return client


def test_a_key_is_stored_encrypted_and_never_shown(client):
    connection = Connection.objects.get()
    assert (connection.base_url, connection.key()) == ("http://127.0.0.1:9000/v1", "sk-very-secret")
    assert "very-secret" not in str(Connection.objects.values())
    assert "very-secret" not in client.get(f"/connections/{connection.pk}/").text


@pytest.mark.parametrize(
    ("change", "key"), [({"name": "Renamed"}, "sk-very-secret"), ({"base_url": "http://127.0.0.2/v1"}, "")]
)
def test_a_key_stays_with_its_address(client, change, key):
    client.post(f"/connections/{Connection.objects.get().pk}/", FORM | change)
    assert Connection.objects.get().key() == key


@pytest.mark.parametrize(
    "change",
    [
        {"key_variable": "DATABASE_URL"},
        {"base_url": "file:///etc"},
        {"base_url": "http://me:pw@127.0.0.1"},
        {"key": "a b"},
    ],
)
def test_unsafe_settings_are_refused(client, change):
    assert (
        client.post("/connections/", FORM | {"name": "Second"} | change).context["form"].errors.keys() == change.keys()
    )


def test_a_key_can_come_from_the_environment(monkeypatch):
    connection = Connection(key_variable="LAB_API_KEY")
    with pytest.raises(RefusedError, match="LAB_API_KEY is not set"):
        connection.key()
    monkeypatch.setenv("LAB_API_KEY", "from-environment")
    assert connection.key() == "from-environment"

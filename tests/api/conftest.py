import json

import pytest

from tests import factories


class Api:
    """Calls the project's endpoints with a token, and insists on the status."""

    def __init__(self, client):
        self.client = client

    def __call__(self, request, body=None, *, status=200):
        method, path = request.split(" ", 1)
        url = path if path.startswith(("/", "http")) else f"/api/v1/projects/lab/{path}"
        data = body if isinstance(body, bytes) else json.dumps(body or {})
        response = self.client.generic(method, url, data, "application/json")
        assert response.status_code == status, response.text
        return response.json() if response["Content-Type"] == "application/json" else response.getvalue()

    def all(self, path):
        return self(f"GET {path}")["results"]

    def refusal(self, request, body=None, *, status=400):
        return self(request, body, status=status)["error"]["message"]

    def finish(self, request, body=None):
        """Has the work done that a request queues, and returns its job."""
        job = self(request, body, status=202)["job"]
        factories.work()
        done = self(f"GET jobs/{job}/")
        assert done["state"] == "done", done["message"]
        return done


@pytest.fixture
def api_of(script_of):
    return lambda who: Api(script_of(who))


@pytest.fixture
def api(api_of, admin):
    return api_of(admin)

from django.db.models import Q

from accounts.errors import RefusedError
from accounts.forms import checked
from benchmark.providers.forms import ConnectionForm
from benchmark.providers.models import Connection
from benchmark.providers.presets import PRESETS


def connection_named(name: str, key_variable: str | None) -> Connection:
    """A saved one; or else a new one, for a service's name or an address."""
    preset = PRESETS.get(name.lower())
    called = preset.name if preset else name[:60]
    if known := Connection.objects.filter(Q(name__iexact=called) | Q(base_url=name.rstrip("/"))).first():
        if key_variable and key_variable != known.key_variable:
            raise RefusedError(f"The connection “{known}” has its key already. Change it on the Connections page.")
        return known
    if not preset and "://" not in name:
        choices = ", ".join([*Connection.objects.values_list("name", flat=True), *PRESETS])
        raise RefusedError(f"There is no connection called “{name}”. Give an address, or choose from: {choices}.")
    values = preset._asdict() if preset else {"name": called, "api": "openai", "base_url": name}
    is_hosted = preset and preset.base_url.startswith("https")
    values |= {"concurrency": 8, "key_variable": key_variable or (f"{name.upper()}_API_KEY" if is_hosted else "")}
    checked(form := ConnectionForm(values))
    return form.save()

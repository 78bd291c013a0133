"""The Test button. Someone is waiting for the answer, so it is asked at once and with a short deadline."""

from contextlib import closing

from accounts.errors import RefusedError
from benchmark.providers.calls import PROBE, Api, Ending, FatalError, ModelSettings, PassingError
from benchmark.providers.endpoint import RejectedError
from benchmark.providers.hub import require_ml_extra
from benchmark.providers.models import Connection
from benchmark.providers.opening import hosted
from papers.text import count_of

SECONDS = 20
MAX_NAMES = 1000


def try_connection(connection: Connection, model_name: str = "") -> str:
    """Lists the service's models or, given one, shows it a red square. Returns what happened."""
    if connection.api == Api.LOCAL:
        require_ml_extra()
        return "The ml extra is installed. A model is downloaded when it is first run."
    settings = ModelSettings(Api(connection.api), model_name, connection.base_url)
    try:
        with closing(hosted(connection, settings, SECONDS)) as model:
            if not model_name:
                names = model.model_names()
                Connection.objects.filter(pk=connection.pk).update(model_names=names[:MAX_NAMES])
                return f"“{connection}” answers, and offers {count_of(len(names), 'model')}. Name one to try an image."
            answer = model.ask(PROBE)
            if answer.ending == Ending.ERROR:
                raise RejectedError(answer.text)
    except (FatalError, PassingError, RejectedError) as error:
        raise RefusedError(f"“{connection}” failed the test. {error}") from error
    return f"Asked for the colour of a red square, {model_name} replied: “{answer.text[:200]}”"

"""From a run's stored settings to a model that can be asked."""

from accounts.errors import RefusedError
from benchmark.providers.anthropic_messages import MessagesModel
from benchmark.providers.calls import Api, ModelSettings
from benchmark.providers.hosted import HostedModel
from benchmark.providers.models import Connection
from benchmark.providers.openai_chat import ChatModel
from jobs.control import Task
from jobs.models import Queue


def task_for(task: Task, model: ModelSettings) -> Task:
    """A local model runs where training does, because that is the worker with torch and a GPU."""
    return task._replace(queue=Queue.TRAINING if model.api == Api.LOCAL else Queue.MODELS)


def hosted(connection: Connection | None, model: ModelSettings, seconds: float | None = None) -> HostedModel:
    if connection is None:
        raise RefusedError("Its connection has been deleted. Start a new run.")
    if (connection.api, connection.base_url) != (model.api, model.address):
        raise RefusedError("Its connection has a new address, which may be another model. Start a new run.")
    return (MessagesModel if model.api == Api.ANTHROPIC else ChatModel)(model, connection.key(), seconds)

"""The services that the connection form can fill in."""

from typing import NamedTuple

from benchmark.providers.calls import Api


class Preset(NamedTuple):
    name: str
    api: Api
    base_url: str
    note: str = ""


PRESETS = {
    "openai": Preset("OpenAI", Api.OPENAI, "https://api.openai.com/v1"),
    "anthropic": Preset("Anthropic", Api.ANTHROPIC, "https://api.anthropic.com/v1"),
    "openrouter": Preset("OpenRouter", Api.OPENAI, "https://openrouter.ai/api/v1"),
    "gemini": Preset("Gemini", Api.OPENAI, "https://generativelanguage.googleapis.com/v1beta/openai"),
    "bedrock": Preset(
        "Bedrock",
        Api.OPENAI,
        "https://bedrock-runtime.us-east-1.amazonaws.com/openai/v1",
        "Put your region in the address, and use a Bedrock API key. Only some of its models have this API.",
    ),
    "vllm": Preset(
        "vLLM", Api.OPENAI, "http://127.0.0.1:8001/v1", "Start it with --port 8001, because Workbench takes 8000."
    ),
    "ollama": Preset("Ollama", Api.OPENAI, "http://127.0.0.1:11434/v1", "It needs no key."),
    "local": Preset(
        "Transformers",
        Api.LOCAL,
        "",
        "The training worker downloads the model from Hugging Face and runs it, on its GPU if it has one.",
    ),
}

"""Which model a role uses."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from reflection.core.settings import Settings
from reflection.models.endpoints import API_VERSION


def _no_credentials(endpoint: str) -> str:
    if "://" in endpoint and any(sign in API_VERSION.sub("", endpoint) for sign in "@?"):
        raise ValueError("an address may hold no password or query; give the key as api_key")
    return endpoint


class ModelChoice(Settings):
    """What is left out comes from the defaults when a run starts."""

    endpoint: Annotated[str, AfterValidator(_no_credentials)] | None = None
    model: str | None = Field(None, min_length=1)
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    def over(self, base: "ModelChoice") -> "ModelChoice":
        """This choice with its gaps filled from `base`. A model's name does not carry to another endpoint."""
        if self.endpoint not in (None, base.endpoint):
            base = ModelChoice(temperature=base.temperature)
        return base.model_copy(update=self.model_dump(exclude_none=True))


class CappedChoice(ModelChoice):
    """Its `max_tokens` is ours, to keep a reply short, and is lifted for a model that spends it on thought."""

    own_max_tokens: int | None = Field(None, exclude=True)

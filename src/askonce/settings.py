"""Settings, each read from an `ASKONCE_` variable unless it is passed in."""

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASKONCE_", env_ignore_empty=True, frozen=True)

    db: str = Field(default_factory=lambda: str(user_data_path("askonce", appauthor=False) / "memory.db"), repr=False)
    """A SQLite file's path, or a postgresql:// URL."""
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    """A model's name on the Hugging Face hub, or a folder that holds its files."""

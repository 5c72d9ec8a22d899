"""Running models on a CPU."""

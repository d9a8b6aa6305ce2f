"""The agent that plays through a language model."""

"""The ways to pay. What this module exports is public: an operator's processor builds on it."""

from tournament.payments.contract import (
    Bill,
    Checkout,
    Forged,
    News,
    Outcome,
    Processor,
    ProcessorDown,
)

__all__ = ["Bill", "Checkout", "Forged", "News", "Outcome", "Processor", "ProcessorDown"]

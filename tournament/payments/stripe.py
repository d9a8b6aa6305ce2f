"""Stripe Checkout, for a seat fee. Stripe's terms forbid entry fees for prizes."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Final

from django.conf import settings

from tournament.payments.contract import (
    Bill,
    Checkout,
    Forged,
    News,
    Outcome,
    Processor,
    ProcessorDown,
)

if TYPE_CHECKING:
    from stripe import StripeClient, StripeError

TOKEN: Final = "nightpact_payment"
REFUND_OUTCOMES: Final = {
    "succeeded": Outcome.REFUNDED,
    "failed": Outcome.REFUND_FAILED,
    "canceled": Outcome.REFUND_FAILED,
}

logger = logging.getLogger(__name__)


class Stripe(Processor):
    name = "stripe"
    label = "A seat fee by card, through Stripe, with no prize"
    least_cents = 50

    def open_checkout(self, bill: Bill) -> Checkout:
        with _client() as client:
            session = client.v1.checkout.sessions.create(
                {
                    "mode": "payment",
                    # New accounts have it on. It would refuse this session, or add tax to the fee.
                    "managed_payments": {"enabled": False},
                    # A bank debit would clear days after the seat had gone.
                    "allowed_payment_method_types": ["card"],
                    "metadata": {TOKEN: bill.token},
                    "success_url": bill.return_url,
                    "cancel_url": bill.return_url,
                    "line_items": [
                        {
                            "quantity": 1,
                            "price_data": {
                                "currency": "usd",
                                "unit_amount": bill.cents,
                                "product_data": {"name": bill.description},
                            },
                        }
                    ],
                },
                {"idempotency_key": f"checkout:{bill.token}"},
            )
        return Checkout(session.id, session.url or "")

    def ask(self, bill: Bill, *, closing: bool) -> News | None:
        from stripe import InvalidRequestError

        with _client() as client:
            sessions = client.v1.checkout.sessions
            if closing:
                # Refused if it has been paid, or has expired already.
                with suppress(InvalidRequestError):
                    return _news(sessions.expire(bill.checkout).to_dict())
            return _news(sessions.retrieve(bill.checkout).to_dict())

    def refund(self, bill: Bill) -> News | None:
        from stripe import CardError, InvalidRequestError

        with _client() as client:
            # Stripe forgets an idempotency key after a day, and knows none for a refund by hand.
            listed = client.v1.refunds.list({"payment_intent": bill.reference, "limit": 100})
            earlier = [made.to_dict() for made in listed.data]
            if any(refund["status"] not in REFUND_OUTCOMES for refund in earlier):
                return None
            done = [refund for refund in earlier if refund["status"] == "succeeded"]
            if not (rest := bill.cents - sum(refund["amount"] for refund in done)):
                return News(bill.token, Outcome.REFUNDED, reference=done[0]["id"])
            if earlier != done:
                # Another would go to the same card.
                return News(bill.token, Outcome.REFUND_FAILED, reference=earlier[0]["id"])
            try:
                made = client.v1.refunds.create(
                    {
                        "payment_intent": bill.reference,
                        "amount": rest,
                        "metadata": {TOKEN: bill.token},
                    },
                    # Stripe repeats its first answer to a key, even if that was a 500.
                    {"idempotency_key": f"refund:{bill.token}:{bill.failures}"},
                )
            except (CardError, InvalidRequestError) as error:
                if error.code == "charge_already_refunded":
                    raise
                logger.warning("Stripe refused to refund %s: %s", bill.reference, _cause(error))
                return News(bill.token, Outcome.REFUND_FAILED)
        return _refund_news(bill.token, made.to_dict())

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> News | None:
        from stripe import SignatureVerificationError, Webhook

        signature = headers.get("Stripe-Signature", "")
        # The SDK's comparison raises TypeError on anything else.
        if not signature.isascii():
            raise Forged
        try:
            event = Webhook.construct_event(body, signature, settings.STRIPE_WEBHOOK_SECRET)
        except (SignatureVerificationError, UnicodeDecodeError):
            raise Forged from None
        except ValueError:
            # The signature was good. A thin event holds only an id, and the site asks anyway.
            logger.warning("Stripe sent a thin event. Set its webhook's payload style to Snapshot.")
            return None
        return _news(event.to_dict().get("data", {}).get("object", {}))


def _news(thing: Mapping[str, Any]) -> News | None:
    """Read from the object's own state, so that the type of the event doesn't matter."""
    if not (token := (thing.get("metadata") or {}).get(TOKEN)):
        return None
    if thing["object"] == "refund":
        return _refund_news(token, thing)
    if thing.get("payment_status") == "paid":
        return News(token, Outcome.PAID, thing["amount_total"], thing["payment_intent"])
    return News(token, Outcome.EXPIRED) if thing.get("status") == "expired" else None


def _refund_news(token: str, refund: Mapping[str, Any]) -> News | None:
    outcome = REFUND_OUTCOMES.get(refund["status"])
    return News(token, outcome, reference=refund["id"]) if outcome else None


@contextmanager
def _client() -> Iterator["StripeClient"]:
    # Importing it is slow, and most processes never call it.
    import stripe

    try:
        yield stripe.StripeClient(
            settings.STRIPE_SECRET_KEY,
            base_addresses={"api": settings.STRIPE_API_BASE},
            max_network_retries=1,
            http_client=stripe.RequestsClient(timeout=10),
        )
    except stripe.StripeError as error:
        raise ProcessorDown(_cause(error)) from None


def _cause(error: "StripeError") -> str:
    """Without Stripe's own message, which may quote part of the key."""
    said = error.error.to_dict() if error.error else {}
    facts = {
        "status": error.http_status,
        "code": said.get("code"),
        "parameter": said.get("param"),
        "request": error.request_id,
    }
    known = (f"{name} {value}" for name, value in facts.items() if value)
    return ", ".join([type(error).__name__, *known])

"""Stripe's Checkout and refunds on loopback, for the real SDK to call.

It keeps the events that Stripe would send. A test delivers them: late, twice or never.
"""

import hmac
import json
import threading
import time
from copy import deepcopy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY = "sk_test_0123456789"
WEBHOOK_SECRET = "whsec_0123456789"


def signature(body, secret=WEBHOOK_SECRET, age=0):
    at = int(time.time()) - age
    return f"t={at},v1={hmac.new(secret.encode(), b'%d.%b' % (at, body), 'sha256').hexdigest()}"


def deliver(client, event):
    """Post a signed webhook, through Django's test client."""
    body = json.dumps(event).encode()
    reply = post_webhook(client, body, signature(body))
    assert reply.status_code == 200, reply.content


def post_webhook(client, body, signed):
    headers = {} if signed is None else {"Stripe-Signature": signed}
    return client.post("/webhooks/stripe/", body, "application/json", headers=headers)


def error(status, message, code=None, param=None):
    kind = "api_error" if status >= 500 else "invalid_request_error"
    return status, {"error": {"type": kind, "message": message, "code": code, "param": param}}


class StripeServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self._lock = threading.Lock()
        self.reset()

    def reset(self):
        self.sessions, self.refunds, self.events, self.calls = {}, [], [], []
        self.down = False
        # The status of each new refund, or an `error` with which to refuse it.
        self.new_refunds = "succeeded"
        # A POST is carried out, but its caller sees a gateway's error.
        self.loses_replies = False
        self._replies = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def install(self, settings):
        settings.STRIPE_API_BASE = f"http://127.0.0.1:{self.server_port}"
        settings.STRIPE_SECRET_KEY, settings.STRIPE_WEBHOOK_SECRET = KEY, WEBHOOK_SECRET
        settings.PAYMENT_PROCESSORS = ["tournament.payments.stripe.Stripe"]

    @property
    def held_cents(self):
        paid = (s["amount_total"] for s in self.sessions.values() if s["payment_status"] == "paid")
        return sum(paid) - sum(r["amount"] for r in self.refunds if r["status"] == "succeeded")

    def pay(self, checkout, **changes):
        """What a coach does on Stripe's page. Like `expire` and `settle`, it returns its event."""
        session = self.sessions[checkout]
        assert session["status"] == "open", "Only an open checkout can be paid."
        intent = checkout.replace("cs_", "pi_")
        session.update(status="complete", payment_status="paid", payment_intent=intent, **changes)
        return self.event("checkout.session.completed", session)

    def expire(self, checkout):
        self.sessions[checkout]["status"] = "expired"
        return self.event("checkout.session.expired", self.sessions[checkout])

    def settle(self, refund, status):
        refund["status"] = status
        return self.event("refund.failed" if status == "failed" else "refund.updated", refund)

    def event(self, kind, thing):
        event = {"id": f"evt_{len(self.events)}", "object": "event", "type": kind}
        self.events.append(event | {"data": {"object": deepcopy(thing)}})
        return self.events[-1]

    def forget_idempotency_keys(self):
        """As Stripe may, after a day."""
        self._replies.clear()

    def reply_to(self, verb, path, form, headers):
        with self._lock:
            self.calls.append((verb, path, form))
            if headers["Authorization"] != f"Bearer {KEY}":
                return error(401, f"Invalid API Key provided: {headers['Authorization']}")
            if self.down:
                return error(503, "Stripe is down.")
            if verb == "GET":
                return deepcopy(self._route(verb, path, form))
            if (key := headers["Idempotency-Key"]) not in self._replies:
                self._replies[key] = (path, form), deepcopy(self._route(verb, path, form))
            request, reply = self._replies[key]
            if request != (path, form):
                return 400, {"error": {"type": "idempotency_error", "message": "The key is used."}}
            return error(504, "The reply was lost.") if self.loses_replies else reply

    def _route(self, verb, path, form):
        match verb, *path.split("/")[2:]:
            case "POST", "checkout", "sessions":
                return self._open(form)
            case "GET", "checkout", "sessions", checkout if checkout in self.sessions:
                return 200, self.sessions[checkout]
            case "POST", "checkout", "sessions", checkout, "expire" if checkout in self.sessions:
                if self.sessions[checkout]["status"] != "open":
                    return error(400, "Only an open Checkout Session can be expired.")
                return 200, self.expire(checkout)["data"]["object"]
            case "GET", "refunds":
                made = self._refunds_of(form["payment_intent"])[::-1]
                return 200, {"object": "list", "url": path, "has_more": False, "data": made}
            case "POST", "refunds":
                return self.make_refund(form)
        return error(404, f"No such {path}.", "resource_missing")

    def _open(self, form):
        # As on a new account, Managed Payments is on unless the request turns it off.
        if form.get("managed_payments[enabled]") != "false":
            refused = "allowed_payment_method_types"
            return error(400, f"{refused} cannot be used with Managed Payments.", param=refused)
        each = int(form["line_items[0][price_data][unit_amount]"])
        if (cents := each * int(form["line_items[0][quantity]"])) < 50:
            return error(400, "It must be at least $0.50.", "amount_too_small", "line_items")
        checkout = f"cs_test_{len(self.sessions)}"
        self.sessions[checkout] = {
            "id": checkout,
            "object": "checkout.session",
            "url": f"http://127.0.0.1:{self.server_port}/pay/{checkout}",
            "status": "open",
            "payment_status": "unpaid",
            "payment_intent": None,
            "amount_total": cents,
            "currency": form["line_items[0][price_data][currency]"],
            "metadata": _metadata(form),
        }
        return 200, self.sessions[checkout]

    def make_refund(self, form):
        if not isinstance(self.new_refunds, str):
            return self.new_refunds
        intent, cents = form["payment_intent"], int(form["amount"])
        paid = sum(
            s["amount_total"] for s in self.sessions.values() if s["payment_intent"] == intent
        )
        gone = sum(r["amount"] for r in self._refunds_of(intent) if r["status"] != "failed")
        if paid and gone == paid:
            return error(400, "It has already been refunded.", "charge_already_refunded")
        if cents > paid - gone:
            return error(400, "That is more than is left of the charge.", "amount_too_large")
        refund = {
            "id": f"re_{len(self.refunds)}",
            "object": "refund",
            "payment_intent": intent,
            "amount": cents,
            "status": self.new_refunds,
            "metadata": _metadata(form),
        }
        self.refunds.append(refund)
        self.event("refund.created", refund)
        return 200, refund

    def _refunds_of(self, intent):
        return [refund for refund in self.refunds if refund["payment_intent"] == intent]


def _metadata(form):
    return {
        name.removeprefix("metadata[").removesuffix("]"): value
        for name, value in form.items()
        if name.startswith("metadata[")
    }


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        self._answer(urlsplit(self.path).query)

    def do_POST(self):
        self._answer(self.rfile.read(int(self.headers["Content-Length"] or 0)).decode())

    def _answer(self, query):
        path, form = urlsplit(self.path).path, dict(parse_qsl(query))
        status, body = self.server.reply_to(self.command, path, form, self.headers)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Request-Id", f"req_{len(self.server.calls)}")
        # The SDK sleeps before it tries again.
        self.send_header("Stripe-Should-Retry", "false")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *message):
        pass

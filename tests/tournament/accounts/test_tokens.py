from hashlib import sha256

import pytest

from tests.tournament.api.callers import API, Caller, bearing, caller, error_of
from tournament.accounts import tokens
from tournament.accounts.models import Token
from tournament.common.errors import Refusal

ME = f"{API}/me/"


def test_only_a_digest_is_stored_and_it_opens_nothing(coach):
    secret = tokens.issue(coach, name="laptop")
    stored = Token.objects.values().get()

    assert stored["digest"] == sha256(secret.encode()).hexdigest()
    assert secret.removeprefix("np_") not in str(stored)
    assert bearing(secret).get(ME).json()["username"] == "coach"
    error_of(bearing(stored["digest"]).get(ME), 401, "unauthenticated")


def test_the_list_shows_use_and_no_secret(coach, rival):
    caller(rival)
    (listed,) = caller(coach).get(f"{ME}tokens/").json()

    assert listed.keys() == {"id", "name", "tournament", "created_at", "last_used_at"}
    assert listed["last_used_at"]


def test_a_revoked_token_stops_at_once_and_others_go_on(coach):
    leaked = caller(coach)
    address = f"{ME}tokens/{Token.objects.get().pk}/"
    kept = caller(coach)

    assert kept.delete(address).status_code == 204
    error_of(leaked.get(ME), 401, "unauthenticated")
    error_of(leaked.get(f"{API}/games/"), 401, "unauthenticated")
    assert kept.get(ME).status_code == 200


def test_nobody_else_can_revoke_it(coach, rival):
    own = caller(coach)
    address = f"{ME}tokens/{Token.objects.get().pk}/"

    error_of(caller(rival).delete(address), 404, "not_found")
    assert own.get(ME).status_code == 200


def test_a_closed_accounts_token_stops(coach):
    own = caller(coach)
    coach.is_active = False
    coach.save()

    error_of(own.get(ME), 401, "unauthenticated")


def test_a_browsers_cookie_is_not_taken(coach, client):
    client.force_login(coach)

    error_of(client.get(ME), 401, "unauthenticated")


@pytest.mark.parametrize("header", ["Bearer", "Token np_x", "Bearer a b", "Bearer é"])
def test_a_malformed_header_is_refused(db, header):
    response = Caller().get(ME, headers={"Authorization": header})

    error_of(response, 401, "unauthenticated")
    assert response["WWW-Authenticate"] == "Bearer"


def test_an_account_has_only_so_many(coach):
    for _ in range(tokens.MOST_TOKENS):
        tokens.issue(coach, name="one more")

    with pytest.raises(Refusal, match="Revoke one first"):
        tokens.issue(coach, name="one more")

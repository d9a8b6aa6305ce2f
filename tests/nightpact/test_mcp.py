import pytest


@pytest.mark.parametrize("token", ["np_hush\nhush", "np_hush…"])
def test_a_token_that_no_header_can_hold_is_refused_and_not_shown(run, export, token):
    export({"NIGHTPACT_TOKEN": token})

    refused = run("mcp")

    assert refused.code == 2
    assert refused.err == (
        "nightpact: NIGHTPACT_TOKEN is not usable. Set it to the token alone, on one line.\n"
    )

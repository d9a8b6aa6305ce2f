import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from agents.environment import BadSetting
from agents.llm import troubles
from agents.llm.agent import ModelAgent
from agents.llm.client import Model
from agents.llm.faults import Outage
from agents.llm.meter import Tally
from agents.llm.prices import Price
from agents.llm.providers import Providers, UnknownModel
from agents.llm.request import PromptMessage, Request
from tests.agents.llm.seats import briefing
from tests.arena.games.pact.script import start
from tests.model_server import KEY, completion, failure

URL = "http://127.0.0.1:8080/v1"
LOCAL = f'[local]\nbase_url = "{URL}"\n'
MODEL = '[local.models."smollm2"]\n'
EXAMPLE = (
    f'{LOCAL}kind = "llama.cpp"  # a preset\nkey_variable = "LOCAL_KEY"\n'
    f"{MODEL}input_price = 0.10\noutput_price = 0.50\n"
)
HELLO = Request((PromptMessage("user", "Hello."),), room=100)


@pytest.fixture
def read(tmp_path):
    def read(text, server=None, **environ):
        if server:
            text = text.replace(URL, server.environment()["OPENAI_BASE_URL"])
        path = tmp_path / "providers.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        given = {"NIGHTPACT_PROVIDERS": str(path), "LOCAL_KEY": "local-key-0123456789"}
        return Providers.from_environment(given | environ)

    return read


def called(providers, name):
    provider = providers.find(name)
    return Model(provider, Tally())


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE,
        "\ufeff" + EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.replace("base_url", "Base-URL").replace("llama.cpp", " LlamaCpp "),
        EXAMPLE.replace("0.10", '"$0,10"').replace('"LOCAL_KEY', '"$LOCAL_KEY'),
    ],
    ids=["clean", "from Windows", "in any case", "as typed"],
)
def test_a_file_alone_is_enough_however_it_is_saved(read, text):
    providers = read(text)
    found = providers.find("SmolLM2@Local")

    assert providers.models == (providers.default,) == (found.full_name,) == ("smollm2@local",)
    assert (str(found.base_url), found.kind, found.concurrency) == (URL, "llama.cpp", 1)
    assert found.api_key.get_secret_value() == "local-key-0123456789"
    assert found.price == Price(Decimal("0.1"), Decimal("0.1"), Decimal("0.5"))
    assert found.price_is_known
    assert "0123456789" not in repr(providers)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no provider"),
        ('{"local": {"api_key": "hunter2"}}', "not TOML"),
        (EXAMPLE.encode("utf-16"), "not in UTF-8"),
        ("#" * 1_000_001, "limit of 1 MB"),
        (f"x = {'9' * 5_000}", "not TOML"),
        (f"x = {'[' * 5_000}", "nested too deeply"),
        (f'base_url = "{URL}"', "as in [local]"),
        ('["my server"]', "can't name a provider"),
        (LOCAL + LOCAL.replace("local", "LOCAL"), "Two providers"),
        ("[local]", "base_url under [local] is missing"),
        ('[local]\nkind = "azure"', "base_url under [local] is missing"),
        ('[local]\nbase_url = "hunter2"', "base_url under [local] is not usable"),
        ('[local]\nbase_url = "http://me:hunter2@localhost/v1"', "secret in the file"),
        (LOCAL + 'api_key = "hunter2"', "key_variable"),
        (LOCAL + MODEL + 'OPENAI_API_KEY = "hunter2"', "secret in the file"),
        (LOCAL + 'key_variable = "gsk_hunter2"', "never the key itself"),
        (LOCAL + 'key_variable = "UNSET"', "UNSET, the key_variable under [local], is not set"),
        (LOCAL + "concurency = 1", "Did you mean concurrency?"),
        (LOCAL + "timeout = 1\nTimeout = 2", "timeout is set twice"),
        (LOCAL + 'kind = "olama"', 'kind under [local] is "olama". Set it to anthropic, azure'),
        (LOCAL + 'models = ["smollm2"]', '[local.models."NAME"]'),
        (LOCAL + "[local.models.llama3.2]", '[local.models."llama3.2"]'),
        (LOCAL + MODEL + "concurrency = 2", "for a whole provider"),
        (LOCAL + MODEL + "input_price = 1", "Set output_price too"),
        (LOCAL + MODEL + "input_price = -1", 'input_price under [local.models."smollm2"] is "-1"'),
        (LOCAL + MODEL + "input_price = 1e-7", "a million tokens"),
        (LOCAL + MODEL + "context = 4096", "at least 8000"),
        (LOCAL + 'omit_keywords = ["type"]', "omit_keywords under [local]"),
        (LOCAL + "extra_body = { n = 5 }", "extra_body under [local]"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_is_refused_in_one_line_that_names_the_cause_and_no_secret(read, text, cause):
    with pytest.raises(BadSetting, match=r"^NIGHTPACT_PROVIDERS names .*providers\.toml") as raised:
        read(text)

    assert cause in str(raised.value)
    assert "\n" not in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadSetting, match=r"gone\.toml.*No such file"):
        Providers.from_environment({"NIGHTPACT_PROVIDERS": str(tmp_path / "gone.toml")})


def test_any_other_name_belongs_to_the_unnamed_provider(read, model_server):
    both = read(EXAMPLE, **model_server.environment(input_price=1, output_price=2))

    assert both.models == ("test-model", "smollm2@local")
    assert (both.find("claude@2025").name, both.find("claude@2025").model) == ("", "claude@2025")
    assert both.find("test-model").price_is_known
    assert not both.find("dearer").price_is_known
    assert not both.find("unlisted@local").has_a_price
    with pytest.raises(UnknownModel, match="smollm2@local"):
        read(EXAMPLE).find("smollm2@lcoal")


def test_a_model_overrides_its_provider_and_adds_to_its_presets_body(read, model_server):
    text = (
        f'{LOCAL}kind = "openrouter"\nreply_tokens = 500\n{MODEL}reply_tokens = 2768\n'
        'context = "32,768"\nextra_body = { provider = { sort = "price" } }'
    )
    providers = read(text, model_server)

    called(providers, "smollm2@local").ask(HELLO)

    assert model_server.calls[0].body["provider"] == {"require_parameters": True, "sort": "price"}
    assert providers.find("smollm2@local").prompt_tokens == 24_000
    other = providers.find("other@local")
    assert (other.reply_tokens, other.prompt_tokens) == (500, 120_000)


@pytest.mark.parametrize("authorization", ["Authorization", "authorization"])
def test_nothing_of_the_unnamed_providers_is_sent_to_another(
    read, model_server, monkeypatch, authorization
):
    secrets = {
        "OPENAI_API_KEY": KEY,
        "OPENAI_ADMIN_KEY": "hunter2-admin",
        "OPENAI_ORG_ID": "hunter2-org",
        "OPENAI_PROJECT_ID": "hunter2-project",
        "OPENAI_CUSTOM_HEADERS": f"{authorization}: Bearer hunter2\nX-Gateway-Key: hunter2",
    }
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    text = EXAMPLE + LOCAL.replace("local", "keyless")
    providers = read(text, model_server, **model_server.environment())

    for name in ("test-model", "smollm2@local", "any@keyless"):
        called(providers, name).ask(HELLO)

    unnamed, local, keyless = (call.headers for call in model_server.calls)
    assert unnamed["OpenAI-Organization"] == "hunter2-org"
    assert local.get_all("Authorization") == ["Bearer local-key-0123456789"]
    assert keyless.get_all("Authorization") == ["Bearer no-key"]
    assert "hunter2" not in f"{local}{keyless}"
    assert "local-key" not in f"{unnamed}"


def test_a_key_that_the_file_takes_from_openais_variable_does_not_go_to_openai(read):
    providers = read(EXAMPLE.replace("LOCAL_KEY", "OPENAI_API_KEY"), OPENAI_API_KEY=KEY)

    assert providers.models == ("smollm2@local",)
    with pytest.raises(UnknownModel):
        providers.find("gpt-6-luna")


def test_the_models_of_a_provider_share_its_limit_and_no_other_providers(read, model_server):
    text = "".join(f"{LOCAL.replace('local', name)}concurrency = 1\n" for name in ("one", "two"))
    providers = read(text, model_server)
    arrived, release = threading.Semaphore(0), threading.Event()

    def held(call):
        arrived.release()
        release.wait(20)
        return "Hello."

    model_server.respond = held
    with ThreadPoolExecutor(3) as pool:
        for name in ("a@one", "b@one", "c@two"):
            pool.submit(called(providers, name).ask, HELLO)
        are_in = [arrived.acquire(timeout=wait) for wait in (20, 20, 0.2)]
        at_once = {call.body["model"] for call in model_server.calls}
        release.set()

    assert are_in == [True, True, False]
    assert "c" in at_once
    assert len(model_server.calls) == 3


@pytest.mark.parametrize(
    ("status", "remedy"),
    [
        (401, "Set LOCAL_KEY (named by key_variable under [local] in the providers file) to"),
        (503, "base_url under [local] in the providers file is complete"),
    ],
)
def test_an_outage_names_the_settings_of_the_provider_that_failed(
    read, model_server, status, remedy
):
    model_server.respond = lambda call: failure(status, "Not local-key-0123456789 today.")
    agent = ModelAgent(called(read(EXAMPLE, model_server), "smollm2@local"))

    with pytest.raises(Outage) as raised:
        agent.decide(briefing(start()))

    assert raised.value.advice.startswith("smollm2@local: ")
    assert remedy in raised.value.remedy
    assert str(raised.value).endswith(f'The server said: "HTTP {status}: Not [key] today."')


def test_a_model_that_never_has_room_is_told_its_own_settings(read, model_server):
    model_server.respond = lambda call: completion("Hmm", finish="length")
    agent = ModelAgent(called(read(EXAMPLE, model_server), "smollm2@local"))

    with pytest.raises(Outage, match=r"Raise reply_tokens, or lower reasoning under \[local]"):
        agent.decide(briefing(start()))


def test_no_remedy_for_a_named_provider_names_a_variable(read):
    local = read(EXAMPLE + "timeout = 5").find("smollm2@local")
    known = [one for one in vars(troubles).values() if isinstance(one, troubles.Trouble)]

    assert not [one for one in known if "NIGHTPACT_" in local.reworded(one.remedy)]
    assert not [one for one in known if "OPENAI_" in local.reworded(one.remedy)]
    assert local.reworded(troubles.SLOW.remedy) == (
        'Raise timeout under [local.models."smollm2"] in the providers file, or lower concurrency'
        " or prompt_tokens under [local] in the providers file."
    )

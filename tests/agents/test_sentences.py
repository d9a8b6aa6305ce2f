import pytest

from agents.sentences import only_asks, share_a_topic, worded


@pytest.mark.parametrize(
    "text",
    [
        "What do you suggest?",
        "Betray Flo?! Really?? 🙂",
        'Did she say "no"?\nWhy?',
        "Do you trust Dr. No?",
        "???",
        "¿Traicionamos a Flo",
        "你建议怎么做？为什么？",
        "ماذا تقترح؟ لماذا؟",
        "Τι προτείνεις; Γιατί;",
        "Ի՞նչ ես առաջարկում։",
        "ምን ትመክራለህ፧",
    ],
)
def test_questions_are_known_in_any_script(text):
    assert only_asks(text)


@pytest.mark.parametrize(
    "text",
    [
        "Yes",
        "👍",
        "Betray Flo? Yes.",
        "Do that. Any doubts?",
        "Sign with Bo; betray Flo;",
        "好。为什么？",
        "لماذا؟ نعم",
        "हाँ, यही करो। ठीक है?",
    ],
)
def test_anything_else_in_a_message_makes_it_more_than_a_question(text):
    assert not only_asks(text)


def test_a_lists_numbers_stay_with_their_sentences():
    assert worded("1. Sign with Bo.\n---\n2. Betray  Flo. Then wait") == [
        "1. Sign with Bo.",
        "2. Betray Flo.",
        "Then wait",
    ]


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("Never trust Bo.", "I'll avoid Bo.", True),
        ("keep betraying", "I'll betray her.", True),
        ("不要相信李雷。", "我会避开李雷。", True),
        ("I want peace.", "I'll avoid Bo.", False),
    ],
)
def test_a_topic_is_a_name_or_the_stem_of_a_longer_word(one, other, shared):
    assert share_a_topic(one, other) == shared

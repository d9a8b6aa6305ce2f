import pytest

from agents.sentences import names_in, only_asks, only_asks_simply, share_a_topic, worded


@pytest.mark.parametrize(
    "text",
    [
        "What do you suggest?",
        "Betray Flo?! Really?? 🙂",
        'Did she say "no"?\nWhy?',
        "Do you trust Dr. No?",
        "???",
        '"What do you suggest?"',
        "Is Bo's word good (he lied once)?",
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
    assert only_asks_simply(text)


@pytest.mark.parametrize(
    "text", ["Yes, can you do that?", "If Bo lies, what then?", "好，行不行？"]
)
def test_a_question_of_two_clauses_is_left_for_a_model_to_judge(text):
    assert only_asks(text)
    assert not only_asks_simply(text)


@pytest.mark.parametrize(
    "text",
    [
        "Yes",
        "👍",
        'If Bo asks "are you with me?" say yes and then betray him.',
        "Ask Bo “are you with me?”",
        "Ask Bo 'are you with me?'",
        "Never sign with Hal (why would you?) and betray Flo.",
        "Betray Flo (why not?)",
        "问博「你跟我吗？」",
        "Betray Flo tonight, ok?",
        "Yes, do that, OK?",
        "今晚背叛Flo，好吗？",
        "Traiciona a Flo, ¿vale?",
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


@pytest.mark.parametrize(
    "text", ['If Bo asks "Why? Are you with me?" say yes.', "如果博问“你跟我吗？”就说是。"]
)
def test_a_question_in_quotes_does_not_end_its_sentence(text):
    assert worded(text) == [text]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("never deal with hal or ZOE's friends", {"Hal", "Zoë"}),
        ("I shall take half of both.", set()),
        ("今晚背叛Bo和李雷。", {"Bo", "李雷"}),
    ],
)
def test_a_name_is_found_as_a_whole_word_in_any_case_and_script(text, named):
    assert names_in(text, ["Hal", "Bo", "Zoë", "李雷"]) == named

"""Finding the buttons that a page offers, and pressing one as a browser would."""

from dataclasses import dataclass

from django.contrib.messages import ERROR, get_messages
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.tournament.web.pages import action_of, form_of, sent_by, soup, words

# What a careful person types into an empty field.
SOUND = {
    "name": "Quill",
    "text": "Be kind.",
    "reference": "bank 9",
    "length": "5 min",
    "sponsor": "Bolt",
    "reason": "Two accounts.",
    "cents": "5",
    "cap": "900",
    "email": "new@example.com",
}


@dataclass
class Button:
    label: str
    action: str
    # The form as the page has it, and sound input for its empty fields.
    data: dict
    sound: dict

    def press(self, client, *, typing=True):
        """What the site gives as its reason for refusing. Empty if it doesn't refuse."""
        response = client.post(self.action, self.data | (self.sound if typing else {}))
        if response.status_code >= 400:
            return f"{response.status_code} {words(response)}"
        if response.status_code == 200:
            return words(response, "#notices .error")
        errors = [str(said) for said in get_messages(response.wsgi_request) if said.level == ERROR]
        client.cookies.pop("messages", None)
        return " ".join(errors)


def buttons_on(response):
    page, address = soup(response), response.wsgi_request.get_full_path()
    for button in page.select("main button:not([disabled], [hidden], [type=button])"):
        form = form_of(button)
        if form and form.get("method") == "post":
            data = sent_by(button)
            sound = {name: SOUND[name] for name in data if name in SOUND and not data[name]}
            if "kind" in data and not data["kind"]:
                sound["kind"] = form.select("[name=kind] option")[-1]["value"]
            if "lineup" in data:
                sound["lineup"] = SimpleUploadedFile(
                    "mine.toml", b'[[seat]]\nlabel="Bo"\nplays="Saint"'
                )
            yield Button(" ".join(button.text.split()), action_of(button, address), data, sound)

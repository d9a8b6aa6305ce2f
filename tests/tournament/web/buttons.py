"""Finding the buttons that a page offers, and pressing one as a browser would."""

from dataclasses import dataclass
from urllib.parse import urljoin

from django.contrib.messages import ERROR, get_messages

from tests.tournament.web.pages import soup, words

# What a careful person types into an empty field.
SOUND = {
    "name": "Quill",
    "text": "Be kind.",
    "reference": "bank 9",
    "length": "5 min",
    "sponsor": "Bolt",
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
        form = page.find(id=button["form"]) if button.get("form") else button.find_parent("form")
        if form and form.get("method") == "post":
            data = _fields(page, form)
            sound = {name: SOUND[name] for name in data if name in SOUND and not data[name]}
            if button.get("name"):
                data[button["name"]] = button.get("value", "")
            action = urljoin(address, button.get("formaction") or form.get("action", ""))
            yield Button(" ".join(button.get_text().split()), action, data, sound)


def _fields(page, form):
    data = {}
    outside = page.select(f"input[form='{form.get('id')}']")
    for field in (*form.select("input[name], textarea, select"), *outside):
        name, kind = field["name"], field.get("type")
        if field.name == "select":
            data[name] = (field.select_one("[selected]") or field.option)["value"]
        elif kind in ("radio", "checkbox"):
            if field.has_attr("checked") or (kind == "radio" and name not in data):
                data[name] = field.get("value", "on")
        else:
            given = field.get_text().strip() if field.name == "textarea" else field.get("value")
            data[name] = given or ""
    return data

// Every page works without this script. It adds local times, running countdowns, saved drafts, folds and shortcuts.
"use strict";

const moment = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

function clock(seconds) {
  const pad = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}

function runCountdowns() {
  for (const countdown of document.querySelectorAll(".countdown")) {
    countdown.endsAt ??= Date.now() + 1000 * countdown.dataset.left;
    countdown.textContent = clock(Math.max(0, Math.round((countdown.endsAt - Date.now()) / 1000)));
  }
}

function localiseTimes() {
  // The server has already used the zone that the reader chose.
  if (document.documentElement.dataset.zone) return;
  for (const time of document.querySelectorAll("time[datetime]")) {
    time.textContent = moment.format(new Date(time.dateTime));
  }
}

function suggestTimeZone() {
  const own = document.documentElement.dataset.zone ?? moment.resolvedOptions().timeZone;
  const start = document.querySelector(":is(#launch, #season) #id_time_zone");
  if (start?.value === "UTC" && !("sent" in start.form.dataset)) start.value = own;
  for (const hidden of document.getElementsByName("browser_zone")) hidden.value = own;
}

// A price or a quote is shown only while its model is chosen.
document.getElementById("launch")?.addEventListener("change", ({ target, currentTarget: form }) => {
  if (!["model", "other_model", "house_models"].includes(target.name)) return;
  const data = new FormData(form);
  const chosen = [data.get("other_model")?.trim() || data.get("model"), ...data.getAll("house_models")];
  for (const prices of form.querySelectorAll(".prices")) {
    prices.hidden = !chosen.includes(prices.dataset.model);
  }
  for (const stale of form.querySelectorAll("#quote, .notice:has([href='#quote'])")) stale.hidden = true;
  document.getElementById("requote").hidden = !chosen.some(Boolean);
});

// Ctrl-Enter sends a message, as in most chats.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.querySelector("button").click();
  }
});

// A draft belongs to one account at one table, and is kept until the chat shows that it arrived.
function keepDraft(box) {
  const key = `draft ${document.documentElement.dataset.account} ${location.pathname.split("/seat/")[0]}`;
  // The server trims a message, and takes out its control characters.
  const squashed = (text) => text.replace(/[\s\p{C}]/gu, "");
  const sent = () =>
    [...document.querySelectorAll("#chat [id^=message-]")].map((message) => ({
      id: Number(message.id.replace("message-", "")),
      text: message.querySelector(".bubble.coach").lastChild.textContent,
    }));
  const draft = JSON.parse(sessionStorage.getItem(key));
  const isTheDraft = ({ id, text }) => id > draft.after && squashed(text) === squashed(draft.text);
  if (draft && sent().some(isTheDraft)) sessionStorage.removeItem(key);
  else if (draft) box.value ||= draft.text;
  // With autocomplete on, the Back button would refill the box, even after another account had signed in.
  box.autocomplete = "off";
  box.addEventListener("input", () => {
    const after = Math.max(0, ...sent().map(({ id }) => id));
    sessionStorage.setItem(key, JSON.stringify({ text: box.value, after }));
  });
}

const draftBox = document.querySelector("#coaching textarea");
if (draftBox) keepDraft(draftBox);

// Ignore the second click of a double click. The server would act only once, but the browser would drop the
// first response, which is the only one that shows a new API token.
const DOUBLE_CLICK_MS = 10000;
let pressed;
document.addEventListener("submit", (event) => {
  const isAgain = pressed?.button === event.submitter && event.timeStamp - pressed.at < DOUBLE_CLICK_MS;
  if (isAgain) event.preventDefault();
  else pressed = { button: event.submitter, at: event.timeStamp };
});
document.addEventListener("input", () => (pressed = undefined));
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) pressed = undefined;
});

// Browsers ignore autofocus when the address has a #fragment. Focus the error, so that a screen reader reads it.
addEventListener("load", () => {
  if (location.hash) document.querySelector("#notices .error")?.focus({ preventScroll: true });
});

// A fold starts closed on a phone, and open where there is room. A link to what it holds opens it.
const seenFolds = new Set();
function unfoldNew() {
  const isWide = matchMedia("(min-width: 52rem)").matches;
  for (const fold of document.querySelectorAll(".fold")) {
    if (isWide && !seenFolds.has(fold.id) && !fold.matches(".older")) fold.open = true;
    seenFolds.add(fold.id);
  }
}

function unfoldTarget(hash) {
  const target = document.getElementById(hash.slice(1));
  const fold = target?.closest(".fold:not([open])");
  if (!fold) return;
  fold.open = true;
  target.scrollIntoView();
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='#']");
  if (link) unfoldTarget(link.getAttribute("href"));
});

document.addEventListener("htmx:afterSwap", () => {
  unfoldNew();
  localiseTimes();
  runCountdowns();
});

unfoldNew();
unfoldTarget(location.hash);
localiseTimes();
suggestTimeZone();
runCountdowns();
setInterval(runCountdowns, 1000);

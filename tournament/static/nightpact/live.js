// A table's page: it keeps the reader's place through updates, and reveals each dawn once.
"use strict";

const REVEAL_MS = 1100;
const LONGEST_REVEAL_MS = 15000;
const LONGEST_SENDING_MS = 60000;
const READING_MS_A_LETTER = 35;
const LONGEST_BACKLOG_MS = 40000;
const root = document.documentElement;
const all = (selector) => [...document.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
let place;
let sentAt = -Infinity;
let putOffUntil = 0;
let revealTimer;
let paceTimer;

function revealDawn() {
  const dawn = byId("stage")?.dataset.dawn;
  if (!dawn || sessionStorage.getItem(`dawn ${dawn}`)) return;
  sessionStorage.setItem(`dawn ${dawn}`, "seen");
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;

  const turns = [...new Set(all("#stage [data-reveal]").map((part) => part.dataset.reveal))];
  if (!turns.length) return;
  turns.sort((one, other) => one - other);
  root.classList.add("revealing");
  byId("revealed").textContent = "Dawn is breaking…";
  byId("revealing").hidden = false;
  revealTimer = setInterval(() => {
    const turn = turns.shift();
    if (!turn) return endReveal();
    for (const part of all("#stage [data-reveal]")) {
      part.classList.toggle("latest", part.dataset.reveal === turn);
      if (part.dataset.reveal === turn) part.classList.add("shown");
    }
    // Copy the newly revealed part into the bottom bar, since on a phone it may be off the screen.
    const told = all("#stage .latest").find((part) => part instanceof HTMLElement);
    if (!told) return;
    const copy = Object.assign(document.createElement("div"), { className: told.className });
    copy.append(...told.cloneNode(true).childNodes);
    byId("revealed").replaceChildren(copy);
  }, Math.min(REVEAL_MS, LONGEST_REVEAL_MS / turns.length));
}

function endReveal() {
  clearInterval(revealTimer);
  root.classList.remove("revealing");
  byId("revealing").hidden = true;
}

// Text typed in an hx-preserve field is saved while the reader signs in again, and restored only to the same account.
const typingKey = () => `typing ${root.dataset.account} ${document.querySelector("#signed-out a")?.search}`;
const typedFields = () =>
  all("#live :is(input:not([type=hidden]), select, textarea)").filter((field) => field.closest("[hx-preserve]"));
const nameOf = (field) => `${field.closest("[hx-preserve]").id} ${field.id}`;

function putTypingAside() {
  const typed = typedFields().map((field) => [nameOf(field), { value: field.value, checked: field.checked }]);
  sessionStorage.setItem(typingKey(), JSON.stringify(Object.fromEntries(typed)));
}

function restoreTyping() {
  const typed = JSON.parse(sessionStorage.getItem(typingKey())) ?? {};
  sessionStorage.removeItem(typingKey());
  for (const field of typedFields()) Object.assign(field, typed[nameOf(field)]);
}

// Give a halo on the ring to each agent named in the "Still thinking" line.
function markThinking() {
  for (const agent of all("#stage a[data-seat]")) {
    const isThinking = document.querySelector(`#thinking [data-seat="${agent.dataset.seat}"]`);
    agent.querySelector(".halo").classList.toggle("thinking", Boolean(isThinking));
  }
}

function keepThinking(seats) {
  for (const tag of all("#thinking [data-seat]")) if (!seats.includes(tag.dataset.seat)) tag.remove();
  if (!all("#thinking [data-seat]").length) byId("thinking")?.remove();
  markThinking();
}

// An update would drop the selection.
function isSelecting() {
  const selection = getSelection();
  const isHeld = !selection.isCollapsed && byId("live").contains(selection.anchorNode);
  byId("selecting").hidden = !isHeld;
  return isHeld;
}

// A window's talk arrives all at once. It is let in line by line, and faster if there is much to come.
function letInALine() {
  clearTimeout(paceTimer);
  const [line, ...rest] = all("#feed li[hidden]");
  paceTimer = undefined;
  if (!line) return;
  line.hidden = false;
  const reading = line.matches(".said") ? READING_MS_A_LETTER * line.innerText.length : 0;
  paceTimer = setTimeout(letInALine, Math.min(reading, LONGEST_BACKLOG_MS / (rest.length + 1)));
}

if (byId("live")) {
  byId("skip").addEventListener("click", endReveal);
  document.addEventListener("keydown", (event) => event.key === "Escape" && endReveal());

  document.addEventListener("htmx:beforeRequest", (event) => {
    const mustWait = root.classList.contains("revealing") || performance.now() < putOffUntil;
    if (isSelecting() || document.hidden || mustWait) event.preventDefault();
  });
  const signIn = document.querySelector("#signed-out a");
  signIn?.addEventListener("click", putTypingAside);
  restoreTyping();

  // A page that has stopped updating always says so.
  document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    const isSignedOut = Boolean(signIn) && xhr.responseURL.split("?")[0] === signIn.href.split("?")[0];
    const isLive = xhr.status === 204 || xhr.responseText.includes('id="live"');
    if (signIn) byId("signed-out").hidden = !isSignedOut;
    byId("offline").hidden = isLive || isSignedOut;
    putOffUntil = performance.now() + 1000 * xhr.getResponseHeader("Retry-After");
    const thinking = xhr.getResponseHeader("Still-Thinking");
    if (thinking) keepThinking(thinking.split(","));
  });

  document.addEventListener("selectionchange", () => byId("selecting").hidden || isSelecting());
  document.addEventListener("submit", (event) => (sentAt = event.timeStamp));
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) sentAt = -Infinity;
  });

  document.addEventListener("htmx:beforeSwap", (event) => {
    // Don't replace a form while it is being sent: a second click on its fresh copy would count as a new press.
    if (event.timeStamp - sentAt < LONGEST_SENDING_MS) event.detail.shouldSwap = false;
    if (isSelecting()) event.detail.shouldSwap = false;
    // Another tab has signed in to another account, whose page must not take over this draft.
    const account = event.detail.serverResponse.match(/<html[^>]* data-account="(\d+)"/)?.[1];
    if (byId("coaching") && account && account !== root.dataset.account) {
      event.detail.shouldSwap = false;
      location.replace(location.pathname.replace(/\/seat\/.*/, "/seat/"));
    }
    // The sign-in page has no #live, so swapping it in would empty the page and lose the coach's draft.
    if (!event.detail.serverResponse.includes('id="live"')) event.detail.shouldSwap = false;
    place = {
      y: scrollY,
      phase: byId("phase")?.textContent,
      focus: all("#live :is(a, button, summary, [tabindex])").indexOf(document.activeElement),
      label: document.activeElement.textContent,
      open: all("#live details[id][open]").map((details) => details.id),
      closed: all("#live .fold:not([open])").map((details) => details.id),
      scrolls: all("#feed, #chat").map((box) => [box.id, box.scrollTop, box.scrollHeight]),
      queued: all("#feed li").map((line) => line.hidden),
      drawn: all("#stage svg [id]").map((shape) => shape.id),
    };
  });

  document.addEventListener("htmx:afterSwap", () => {
    for (const id of place.open) byId(id)?.setAttribute("open", "");
    for (const [id, top, height] of place.scrolls) {
      // The feed and the chat measure scrollTop from their newest end, so allow for the height of new lines.
      if (top && byId(id)) byId(id).scrollTop = top - (byId(id).scrollHeight - height);
    }
    if (byId("feed") && place.phase === byId("phase").textContent) {
      all("#feed li").forEach((line, index) => (line.hidden = place.queued[index] ?? true));
      if (!paceTimer) letInALine();
    }
    for (const shape of all("#stage svg [id]")) {
      shape.classList.toggle("new", !place.drawn.includes(shape.id));
    }
    if (place.focus >= 0 && document.activeElement === document.body) {
      const stops = all("#live :is(a, button, summary, [tabindex])");
      const same = [stops[place.focus], ...stops].find((stop) => stop?.textContent === place.label);
      same?.focus({ preventScroll: true });
    }
    const phase = byId("phase")?.textContent;
    if (phase !== place.phase) byId("announcer").textContent = phase;
    else for (const id of place.closed) byId(id)?.removeAttribute("open");
    markThinking();
    revealDawn();
    scrollTo(0, place.y);
  });

  revealDawn();
}

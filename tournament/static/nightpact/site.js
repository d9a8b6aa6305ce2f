// Every page reads without this. It adds local times, running countdowns and small comforts.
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
  const start = document.querySelector("#launch #id_time_zone");
  if (start?.value === "UTC" && !start.form.querySelector(".notice")) start.value = own;
  const hidden = document.getElementById("browser-zone");
  if (hidden) hidden.value = own;
}

// The name outlives a change of game or preset.
for (const choice of document.querySelectorAll("nav:has(~ #launch) a")) {
  choice.addEventListener("click", () => {
    const query = new URLSearchParams(choice.search);
    query.set("name", document.getElementById("id_name").value);
    choice.search = query;
  });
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

// A draft outlives a trip to another form or page, until it is sent.
const draftKey = `draft ${location.pathname.split("/seat/")[0]}`;
const draftBox = document.querySelector("#coaching textarea");
if (draftBox) {
  draftBox.value ||= sessionStorage.getItem(draftKey) ?? "";
  draftBox.addEventListener("input", () => sessionStorage.setItem(draftKey, draftBox.value));
  document.addEventListener("submit", (event) => {
    if (event.target.id === "coaching") sessionStorage.removeItem(draftKey);
  });
}

document.addEventListener("htmx:afterSwap", () => {
  localiseTimes();
  runCountdowns();
});

localiseTimes();
suggestTimeZone();
runCountdowns();
setInterval(runCountdowns, 1000);

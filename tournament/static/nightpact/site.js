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
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}

function runCountdowns() {
  for (const countdown of document.querySelectorAll(".countdown")) {
    countdown.endsAt ??= Date.now() + 1000 * countdown.dataset.left;
    countdown.textContent = clock(Math.max(0, Math.round((countdown.endsAt - Date.now()) / 1000)));
  }
}

function localiseTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    time.textContent = moment.format(new Date(time.dateTime));
  }
}

function suggestTimeZone() {
  const zone = document.getElementById("id_time_zone");
  const untouched = zone?.value === "UTC" && !zone.form.querySelector(".errorlist");
  if (untouched) zone.value = moment.resolvedOptions().timeZone;
}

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

// A poll that lands on the sign-in page would swap in nothing, and take a draft with it.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (!event.detail.serverResponse.includes('id="live"')) event.detail.shouldSwap = false;
});

document.addEventListener("htmx:afterSwap", () => {
  localiseTimes();
  runCountdowns();
});

localiseTimes();
suggestTimeZone();
runCountdowns();
setInterval(runCountdowns, 1000);

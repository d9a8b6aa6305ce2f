// Plays a replay or a short cut. Each step is a whole page, whose stops are marked with data-beat.
"use strict";

(() => {
  const PAUSE_MS = 900;
  const MS_A_LETTER = 38;
  const SVG = "http://www.w3.org/2000/svg";
  const controls = byId("controls");
  const [play, scrubber, speed] = ["play", "scrubber", "speed"].map(byId);
  let beats;
  let at;
  let timer;
  let isPlaying = false;
  let loading;

  const steps = () => all("#timeline a");
  const linkTo = (way) => document.querySelector(`#turning [rel=${way}]`)?.href;

  function setPlaying(playing) {
    isPlaying = playing;
    play.textContent = playing ? "Pause" : "Play";
    clearTimeout(timer);
    const words = beats[at]?.textContent.replace(/\s+/g, " ").length ?? 0;
    if (playing) timer = setTimeout(() => move(1), (PAUSE_MS + MS_A_LETTER * words) / speed.value);
  }

  function move(by) {
    const address = linkTo(by > 0 ? "next" : "prev");
    if (beats[at + by]) show(at + by);
    else if (address) load(address, by < 0);
    else setPlaying(false);
    if (!isPlaying) bringIntoView();
  }

  async function load(address, fromItsEnd = false) {
    clearTimeout(timer);
    loading?.abort();
    const { signal } = (loading = new AbortController());
    let page;
    try {
      page = new DOMParser().parseFromString(await (await fetch(address, { signal })).text(), "text/html");
    } catch {
      if (signal.aborted) return;
    }
    // The browser can say what went wrong better than this can.
    if (!page?.getElementById("player")) return location.assign(address);
    const focused = document.activeElement;
    const sameButton = page.querySelector(`#turning [rel="${focused.rel}"]`);
    page.getElementById("controls").replaceWith(controls);
    byId("player").replaceWith(page.getElementById("player"));
    (controls.contains(focused) ? focused : (sameButton ?? play)).focus({ preventScroll: true });
    history.replaceState(null, "", address);
    document.title = page.title;
    begin();
    show(fromItsEnd ? beats.length - 1 : 0);
    byId("announcer").textContent = byId("phase").textContent;
    bringIntoView();
  }

  function begin() {
    beats = all("#player [data-beat]");
    controls.hidden = byId("keys").hidden = false;
    byId("spotlight")?.removeAttribute("hidden");
    scrubber.max = steps().length;
    scrubber.value = steps().findIndex((link) => link.hasAttribute("aria-current")) + 1;
    scrubber.setAttribute("aria-valuetext", byId("phase").textContent);
  }

  function bringIntoView() {
    scrollBy(0, byId("player").querySelector("h1").getBoundingClientRect().bottom);
  }

  function show(index, holdsBackTheResult = true) {
    at = Math.max(index, 0);
    const beat = beats[at];
    const thread = beat?.closest(".thread");
    if (byId("spotlight")) spotlight(thread, beat);
    const isBeforeDawn = holdsBackTheResult && Boolean(byId("dawn")) && thread !== byId("dawn");
    root.classList.toggle("revealing", isBeforeDawn);
    const told = beats.slice(0, at + 1).map((one) => one.closest(".thread")?.dataset.among);
    for (const shape of all("#stage [data-among]")) {
      shape.classList.toggle("lit", shape.dataset.among === thread?.dataset.among);
      shape.classList.toggle("shown", told.includes(shape.dataset.among));
    }
    point(beat?.dataset.speaker, thread?.dataset.among?.split(",") ?? []);
    if (!isPlaying && beat && holdsBackTheResult) byId("announcer").textContent = beat.textContent;
    setPlaying(isPlaying);
  }

  // The conversation so far. The lines that follow a beat, such as signatures, come with it.
  function spotlight(thread, beat) {
    if (!thread) return byId("spotlight").replaceChildren("Nothing was said in this window.");
    const copy = thread.cloneNode(true);
    copy.removeAttribute("id");
    copy.hidden = false;
    copy.querySelector(":scope:not(.public) .earlier")?.setAttribute("open", "");
    const lines = [...copy.querySelectorAll(":scope > .talk > li")];
    const current = [...beat.parentNode.children].indexOf(beat);
    const next = lines.findIndex((line, index) => index > current && line.hasAttribute("data-beat"));
    lines.forEach((line, index) => (next < 0 || index < next ? line.removeAttribute("data-beat") : line.remove()));
    lines[current].classList.add("now");
    byId("spotlight").replaceChildren(copy);
    // To the end, unless that would cut off the start of the line.
    byId("spotlight").scrollTop = lines[current].offsetTop - copy.querySelector("h3").offsetHeight;
  }

  // Marks the speaker in the game's own picture, and draws a line to each who is listening.
  function point(speaker, listeners) {
    byId("rays")?.remove();
    const agents = new Map(all("#figure svg [data-player]").map((agent) => [agent.dataset.player, agent]));
    for (const [name, agent] of agents) agent.classList.toggle("speaking", name === speaker);
    const picture = agents.get(speaker)?.ownerSVGElement;
    if (!picture) return;
    const middle = (name) => {
      const { x, y, width, height } = agents.get(name).querySelector("circle").getBoundingClientRect();
      const inside = new DOMPoint(x + width / 2, y + height / 2).matrixTransform(picture.getScreenCTM().inverse());
      return `${inside.x} ${inside.y}`;
    };
    const rays = document.createElementNS(SVG, "path");
    rays.id = "rays";
    const others = listeners.filter((name) => agents.has(name) && name !== speaker);
    rays.setAttribute("d", others.map((name) => `M${middle(speaker)}L${middle(name)}`).join(""));
    agents.values().next().value.before(rays);
  }

  function toggle() {
    const isAtTheEnd = !isPlaying && !beats[at + 1] && !linkTo("next");
    setPlaying(!isPlaying);
    if (isAtTheEnd) load(steps()[0].href);
    else if (isPlaying) show(at);
    bringIntoView();
  }

  play.addEventListener("click", toggle);
  byId("line-back").addEventListener("click", () => move(-1));
  byId("line-on").addEventListener("click", () => move(1));
  speed.addEventListener("change", () => setPlaying(isPlaying));
  // Not while it is being dragged, which loading a step would end.
  scrubber.addEventListener("change", () => load(steps()[scrubber.value - 1].href));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("#turning [rel]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    load(link.href);
  });
  document.addEventListener("visibilitychange", () => document.hidden && setPlaying(false));
  document.addEventListener("keydown", (event) => {
    const turn = (way) => () => linkTo(way) && load(linkTo(way));
    const letters = { k: toggle, j: turn("prev"), l: turn("next") };
    const arrows = { arrowleft: () => move(-1), arrowright: () => move(1) };
    const act = (event.target.matches("input, select") ? letters : { ...letters, ...arrows })[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });

  begin();
  // Whoever follows a link to a dawn has come to see its result, unless they have asked not to.
  show(0, new URLSearchParams(location.search).get("ending") === "hidden");
})();

// Every page works without this. It adds completion, answers while you type, and fetches the slow parts.

const TYPING_PAUSE = 350; // milliseconds
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const UNREACHABLE = "The explorer does not answer. Start it again with ctxdb serve.";

// A fetch that cancels its predecessor, so that a late answer never replaces a newer one.
function latest() {
  let controller;
  return async (address) => {
    controller?.abort();
    controller = new AbortController();
    const response = await fetch(address, { signal: controller.signal });
    return { ok: response.ok, text: await response.text() };
  };
}

const parse = (text) => new DOMParser().parseFromString(text, "text/html");

function addressOf(form, submitter) {
  const filled = [...new FormData(form, submitter)].filter(([, value]) => value !== "");
  return `${form.getAttribute("action")}?${new URLSearchParams(filled)}`;
}

const fetchWords = latest();
async function complete(input) {
  const [, before, prefix] = input.value.match(/^(.*\s)?(\S*)$/s);
  const query = new URLSearchParams({ prefix, top: 12, corpus: document.body.dataset.corpus });
  const answer = prefix && (await fetchWords(`/api/complete?${query}`).catch(() => null));
  const words = new Set(answer?.ok ? JSON.parse(answer.text).map((row) => row.word) : []);
  byId("words").replaceChildren(...[...words].map((word) => new Option("", (before ?? "") + word)));
}

const rankedRows = () => all("[data-key]").map((row) => [`${row.closest(".panel").id} ${row.dataset.key}`, row]);

// Each row slides from where it stood to its new rank.
function moveRows(change) {
  const before = new Map(rankedRows().map(([key, row]) => [key, row.getBoundingClientRect().top]));
  change();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [key, row] of rankedRows()) {
    const from = before.has(key)
      ? { transform: `translateY(${before.get(key) - row.getBoundingClientRect().top}px)` }
      : { opacity: 0 };
    row.animate([from, { transform: "none", opacity: 1 }], { duration: 450, easing: "ease-out" });
  }
}

function centreParse() {
  const word = document.querySelector(".parse .target");
  const frame = word?.closest(".scrolls");
  frame?.scrollTo(word.getAttribute("x") - frame.clientWidth / 2, 0);
}

const fetchPage = latest();
let shown = location.search;
async function show(address, { typing = false } = {}) {
  const results = byId("results");
  results.setAttribute("aria-busy", "true");
  let answer;
  try {
    answer = await fetchPage(address);
  } catch (error) {
    if (error.name === "AbortError") return;
    results.replaceChildren(Object.assign(document.createElement("p"), { className: "problem", textContent: UNREACHABLE }));
    return results.removeAttribute("aria-busy");
  }
  if (typing && !answer.ok) return; // half a word is no mistake yet: the last answer stays, dimmed
  const page = parse(answer.text);
  const focused = document.activeElement.id;
  moveRows(() => results.replaceWith(page.getElementById("results")));
  document.querySelector(".top").replaceWith(page.querySelector(".top"));
  if (!typing) byId("ask").replaceWith(page.getElementById("ask"));
  document.title = page.title;
  history[typing ? "replaceState" : "pushState"](null, "", address);
  shown = location.search;
  byId(focused)?.focus({ preventScroll: true });
  byId("status").textContent = all("[data-key]:first-child .lemma").map((best) => `Best: ${best.textContent}`).join();
  centreParse();
}

async function fetchLater(link) {
  const section = link.closest(".panel");
  const label = link.textContent;
  link.textContent = "Finding its senses…";
  const answer = await latest()(link.href).catch(() => null);
  const found = answer && parse(answer.text).getElementById(section.id);
  if (found) section.replaceWith(found);
  else link.textContent = label;
}

let pause;
document.addEventListener("input", ({ target }) => {
  if (target.list) complete(target);
  if (target.form?.matches("[data-live]")) {
    clearTimeout(pause);
    pause = setTimeout(() => show(addressOf(target.form), { typing: true }), TYPING_PAUSE);
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  clearTimeout(pause);
  const address = addressOf(event.target, event.submitter);
  if (event.target.matches("[data-in-place]")) show(address);
  else location.assign(address);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    show(link.href);
  }
});

document.addEventListener("toggle", async ({ target }) => {
  const link = target.open && target.querySelector(":scope > pre > [data-sql]");
  const answer = link && (await latest()(link.href).catch(() => null));
  if (answer?.ok) link.replaceWith(answer.text);
}, true);

document.addEventListener("keydown", (event) => {
  const field = document.querySelector("#ask input");
  const beside = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && field && !event.target.matches("input, select")) {
    event.preventDefault();
    field.focus();
    field.select();
  } else if (beside && event.target.matches(".sentence button")) {
    event.target[beside]?.focus();
  }
});

// Going back to an answer that was shown in place; a jump within the page changes only the hash.
addEventListener("popstate", () => location.search !== shown && location.reload());

all("[data-later]").forEach(fetchLater);
centreParse();

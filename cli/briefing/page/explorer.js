// The filters, and the ranked list and the radar that they drive.

const FIRST_ROWS = 15;
const MORE_ROWS = 50;
const form = find("#filters");

// Routine stories are here only because they are on a theme or name a ticker.
const allStories = (() => {
  const listed = [
    briefing.signals,
    ...[...briefing.themes, ...briefing.watched, ...briefing.moved].map((s) => s.stories),
  ];
  const unique = new Map(listed.flat().map((story) => [story.story_id, story]));
  return [...unique.values()].sort((a, b) => b.is_signal - a.is_signal || b.rank - a.rank);
})();

const FACETS = {
  theme: (story) => story.themes.map((theme) => theme.name),
  ticker: (story) => story.tickers.map((ticker) => ticker.ticker),
  domain: (story) => [story.steeps_category],
  horizon: (story) => [story.three_horizons],
  language: (story) => story.languages,
};

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();

function searchText(story) {
  const reports = story.reports.flatMap((report) => [report.title, report.source]);
  return (story.searchText ??= folded([headlineOf(story), story.lead, ...FACETS.ticker(story), ...reports].join("\n")));
}

function matchingAllButType() {
  const words = folded(form.elements.text.value).split(/\s+/).filter(Boolean);
  const facets = Object.keys(FACETS)
    .map((name) => [FACETS[name], form.elements[name].value])
    .filter(([, value]) => value);
  const withRoutine = form.elements.theme.value || form.elements.ticker.value || words.length > 0;
  return allStories.filter(
    (story) =>
      (story.is_signal || withRoutine) &&
      facets.every(([valuesOf, value]) => valuesOf(story).includes(value)) &&
      words.every((word) => searchText(story).includes(word)),
  );
}

let shown = [];

function showRows(count) {
  const list = find("#list");
  for (let i = list.children.length; i < Math.min(count, shown.length); i++) list.append(storyRow(shown[i], i + 1));
  find("#more").hidden = list.children.length === shown.length;
}

function describeShown() {
  const signals = shown.filter((story) => story.is_signal).length;
  const routine = shown.length - signals;
  const cut = briefing.matching_signals > briefing.signals.length;
  if (shown.length === 0) return allStories.length ? "Nothing matches." : "No signals.";
  return (
    `${counted(signals, "signal")}${routine ? ` and ${counted(routine, "routine story", "routine stories")}` : ""}, highest rank first.` +
    (cut
      ? ` This page holds the first ${number(briefing.signals.length)} of ${number(briefing.matching_signals)}.`
      : "")
  );
}

function refresh() {
  const candidates = matchingAllButType();
  const types = [...form.querySelectorAll("[name=type]:checked")].map((box) => box.value);
  shown = candidates.filter((story) => types.length === 0 || types.includes(typeOf(story)));
  for (const box of form.elements.type)
    box.parentNode.lastChild.textContent = number(candidates.filter((story) => typeOf(story) === box.value).length);
  find("#found").textContent = describeShown();
  find("#list").replaceChildren();
  showRows(FIRST_ROWS);
  drawRadar(shown);
}

function explore(facet, value) {
  form.reset();
  form.elements[facet].value = value;
  refresh();
  find("#signals").scrollIntoView();
}

function openStory(id) {
  const place = shown.findIndex((story) => story.story_id === id);
  showRows(place + 1);
  const row = find("#list").children[place];
  row.open = true;
  row.querySelector("summary").focus({ preventScroll: true });
  row.scrollIntoView({ block: "start" });
}

function lightUp(event) {
  const id = event.target.closest("[data-id]")?.dataset.id;
  for (const node of find(".explorer").querySelectorAll("[data-id]"))
    node.classList.toggle("lit", node.dataset.id === id);
}

function addChoices(facet, choices) {
  form.elements[facet].append(...choices.map(([value, text]) => html("option", { value }, text)));
  form.elements[facet].hidden = choices.length === 0;
}

function startExplorer() {
  const present = (facet, name) =>
    [...new Set(allStories.flatMap(FACETS[facet]))]
      .map((value) => [value, name(value)])
      .sort((a, b) => a[1].localeCompare(b[1]));
  addChoices(
    "theme",
    briefing.themes.map(({ name }) => [name, name]),
  );
  addChoices("ticker", present("ticker", String));
  addChoices("domain", Object.entries(DOMAINS));
  addChoices(
    "horizon",
    Object.entries(HORIZONS).map(([name, years]) => [name, `${name}, ${years}`]),
  );
  addChoices("language", present("language", languageName));
  for (const type of Object.keys(TYPES))
    find("#types").append(
      html(
        "label",
        {},
        html("input", { type: "checkbox", name: "type", value: type }),
        icon(type),
        type,
        span("quiet"),
      ),
    );

  form.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => event.preventDefault());
  find("#clear").addEventListener("click", () => explore("text", ""));
  find("#more").addEventListener("click", () => showRows(find("#list").children.length + MORE_ROWS));
  find(".explorer").addEventListener("pointerover", lightUp);
  find(".explorer").addEventListener("focusin", lightUp);
  find("#radar").addEventListener("click", (event) => {
    const mark = event.target.closest(".mark");
    if (mark) openStory(mark.dataset.id);
  });
  refresh();
}

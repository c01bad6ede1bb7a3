// What the other scripts share. They are joined into one module, in the order that view/page.c gives.
// Publishers' text must only ever become a text node, or an href by way of link().

const briefing = JSON.parse(document.getElementById("data").textContent);
const find = (selector) => document.querySelector(selector);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(find("#radar").namespaceURI, tag), attributes, children);
const span = (name, ...children) => html("span", { class: name }, ...children);

function link(url, ...children) {
  if (!/^https?:\/\//i.test(url ?? "")) return span(null, ...children);
  return html("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

function button(text, action) {
  const node = html("button", { type: "button", class: "plain" }, text);
  node.addEventListener("click", action);
  return node;
}

// Isolated, so that right-to-left text does not reorder its neighbours; the language picks the right CJK glyphs.
const foreign = (text, language) => html("bdi", { lang: language }, text);
const separated = (parts, separator = " · ") =>
  parts.filter(Boolean).flatMap((part, i) => (i ? [separator, part] : [part]));

const number = (value) => value.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const signed = (score) => (Math.abs(score) < 0.005 ? "" : score < 0 ? "−" : "+") + Math.abs(score).toFixed(2);

function dateFormat(options) {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (time) =>
    Number.isNaN(Date.parse(time)) ? "" : format.format(new Date(time)).replace(/(?<=^\d+) /, "\u00a0");
}
const fullDay = dateFormat({ weekday: "long", day: "numeric", month: "long", year: "numeric" });
const day = dateFormat({ day: "numeric", month: "short" });
const moment = dateFormat({ day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

const languageNames = new Intl.DisplayNames("en", { type: "language" });
const languageName = (code) => (/^[a-z]{2}$/.test(code) ? languageNames.of(code) : "Unknown language");

const DOMAINS = {
  S_Social: "Social",
  T_Technological: "Technological",
  E_Economic: "Economic",
  E_Environmental: "Environmental",
  P_Political: "Political",
  s_spiritual: "Spiritual",
};
const HORIZONS = { H1: "0–2 years", H2: "2–7 years", H3: "7+ years" };

// Each type has a shape of its own, about two units wide. Colour only repeats the priority.
const disc = (r) => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const square = (r) => `M${-r} ${-r}H${r}V${r}H${-r}z`;
const TYPES = {
  "Weak Signal": { priority: "critical", shape: disc(1) + disc(0.52) },
  "Wild Card": {
    priority: "critical",
    shape: "M0-1.25L.33-.4L1.24-.35L.53.22L.77 1.1L0 .6L-.77 1.1L-.53.22L-1.24-.35L-.33-.4z",
  },
  Discontinuity: {
    priority: "critical",
    shape: "M-1-.58L-.58-1L0-.42L.58-1L1-.58L.42 0L1 .58L.58 1L0 .42L-.58 1L-1 .58L-.42 0z",
  },
  "Precursor Event": { priority: "high", shape: "M0-1.1L1.1.85H-1.1z" },
  "Emerging Issue": { priority: "high", shape: disc(0.88) },
  Driver: { priority: "high", shape: "M0-1.15L1.05 0L0 1.15L-1.05 0z" },
  Trend: { priority: "medium", shape: square(0.8) },
  Megatrend: { priority: "medium", shape: square(0.92) + square(0.46) },
};
const ROUTINE = { priority: "routine", shape: "M-.6-.16H.6V.16H-.6z" };

const typeOf = (story) => (story.is_signal ? story.fssf_type : "Routine");
const headlineOf = (story) => story.translated_title ?? story.title;

function shape(type, attributes = {}) {
  const look = TYPES[type] ?? ROUTINE;
  return svg("path", { d: look.shape, class: `shape ${look.priority}`, ...attributes });
}
const icon = (type) => svg("svg", { class: "icon", viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": true }, shape(type));

const ARROWS = { bullish: "▲", bearish: "▼", neutral: "" };
function mood({ sentiment_label: label, sentiment_score: score }, worded = true) {
  if (score == null) return span("quiet", worded && "not scored");
  return span(
    `mood ${label in ARROWS ? label : ""}`,
    ARROWS[label] && span("arrow", ARROWS[label]),
    worded && `${label} `,
    signed(score),
  );
}

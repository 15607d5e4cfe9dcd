// Everything that the writer types or the model offers goes into the page as text nodes, never as markup.
const $ = (id) => document.getElementById(id);
const text = $("text");
const SOURCES = ["lstm", "n-gram", "document", "similar states"];
let shown = { ghost: "", words: [] };
let asked = null;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function halves() {
  return { before: text.value.slice(0, text.selectionStart), after: text.value.slice(text.selectionStart) };
}

async function post(path, body) {
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const answer = await (await fetch(path, request)).json();
    if (!answer.error) return answer;
    $("status").textContent = answer.error;
  } catch {
    $("status").textContent = "The playground has stopped. Start it again with: onword playground";
  }
  return null;
}

function drawText(ghost) {
  const { before, after } = halves();
  shown.ghost = ghost;
  $("before").textContent = before;
  $("ghost").textContent = ghost;
  $("after").textContent = after;
}

function swatch(source, share = 0) {
  const node = element("span", { title: source });
  node.dataset.source = source;
  node.style.flexGrow = share;
  return node;
}

function row({ word, probability, shares }) {
  const bar = element("div", { className: "bar" }, ...SOURCES.map((source) => swatch(source, shares[source])));
  bar.style.width = `${100 * probability}%`;
  const largest = SOURCES.filter((source) => shares[source] >= 0.05).sort((a, b) => shares[b] - shares[a]);
  const parts = largest.map((source) => `${source} ${Math.round(100 * shares[source])}%`).join(", ");
  const cells = [`${(100 * probability).toFixed(1)}%`, bar, parts].map((content) => element("td", {}, content));
  return element("tr", {}, element("th", { scope: "row" }, word), ...cells);
}

async function update() {
  const { before, after } = halves();
  const now = [before, after, text.selectionEnd];
  if (asked?.every((part, n) => part === now[n])) return;
  // Until the answer comes, the ghost stays only as far as it was typed along. Old words can't be taken.
  const typed = asked && after === asked[1] && before.startsWith(asked[0]) ? before.slice(asked[0].length) : "";
  drawText(typed && shown.ghost.startsWith(typed) ? shown.ghost.slice(typed.length) : "");
  shown.words = [];
  asked = now;
  const answer = await post("/predict", { before, after });
  if (!answer || asked !== now) return;
  shown = text.selectionStart === text.selectionEnd ? answer : { ghost: "", words: [] };
  drawText(shown.ghost);
  $("top").replaceChildren(...shown.words.slice(0, 3).map(({ word }, n) => element("button", { onclick: () => take(n) }, word)));
  $("words").replaceChildren(...shown.words.map(row));
  const { ready, lstm, device } = answer.status;
  $("status").textContent = lstm ? `LSTM on ${device}` : ready ? "n-gram model" : "Loading the LSTM…";
  if (!ready) setTimeout(() => asked === now && ((asked = null), update()), 300);
}

function insert(added, [left, right] = ["", ""]) {
  text.focus();
  text.setSelectionRange(text.selectionStart - left.length, text.selectionStart + right.length);
  document.execCommand("insertText", false, added); // unlike setRangeText, this can be undone
}

function take(n) {
  if (shown.words[n]) insert(shown.words[n].insertion, shown.words[n].replaces);
}

text.addEventListener("input", update);
document.addEventListener("selectionchange", update);
text.addEventListener("keydown", (event) => {
  if (event.key === "Tab" && !event.shiftKey && shown.ghost) insert(shown.ghost);
  else if (event.key === "Escape") drawText("");
  else if (event.altKey && !event.ctrlKey && /^Digit[123]$/.test(event.code)) take(event.code.at(-1) - 1);
  else return;
  event.preventDefault();
});
$("generate").addEventListener("click", async () => {
  const { before } = halves();
  const answer = await post("/generate", { before });
  if (answer && before === halves().before) insert(answer.text);
});
$("legend").append(...SOURCES.flatMap((source) => [swatch(source), source]));
update();

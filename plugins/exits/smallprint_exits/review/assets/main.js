// The header, the keyboard, and the start.

const KEY_HELP = [
  ["↑ ↓", "move"], ["Shift ↑ ↓", "extend"], ["N P", "attention"], ["C", "tie"], ["Enter", "fold"],
  ["K R U", "decide"], ["Delete", "clear"], ["Z", "undo"], ["/", "search"], ["S", "save"],
];
const KEYS = {
  arrowdown: (event) => step(1, event.shiftKey),
  arrowup: (event) => step(-1, event.shiftKey),
  n: () => follow(cardPosition + 1),
  p: () => follow(Math.max(cardPosition, 0) - 1),
  c: () => current && followNextTie(current.pieces[0]),
  k: () => decide("keep"),
  r: () => decide("remove"),
  u: () => decide("uncertain"),
  delete: () => decide(undefined),
  backspace: () => decide(undefined),
  z: undo,
  s: save,
  "/": () => byId("search").focus(),
  "?": () => byId("keys").showModal(),
};

/** Safari ends a composition before it reports the key that did so, and marks that key as 229. */
const isComposing = (event) => event.isComposing || event.keyCode === 229;

function onKey(event) {
  const key = event.key.toLowerCase();
  const typing = event.target.matches("input:not([type=radio]), select");
  if (byId("keys").open || event.altKey || isComposing(event)) return;
  if (typing && (key === "escape" || key === "enter") && event.target.closest("main")) {
    event.preventDefault();
    event.target.blur();
    if (stops.length) current ? current.focus() : select(stops[0]);
    return;
  }
  const command = event.ctrlKey || event.metaKey;
  const ownsArrows = event.target.matches("input") && key.startsWith("arrow");
  const meant = command ? key === "s" || (key === "z" && !typing) : !typing && !ownsArrows;
  if (meant && Object.hasOwn(KEYS, key)) {
    event.preventDefault();
    KEYS[key](event);
  }
}

function renderFrame() {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = word(node.dataset.word);
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = word(node.dataset.label);
    if (node.matches("input")) node.placeholder = node.ariaLabel;
  }
  byId("title").textContent = data.title ?? word("untitled");
  document.title = `${word("review")}: ${byId("title").textContent}`;
  const address = data.url && `${data.url} (${word("declared")})`;
  const snapshot = `SHA-256 ${data.sha256.slice(0, 12)}`;
  byId("source").textContent = [snapshot, data.parser, address].filter(Boolean).join(" · ");
  byId("language").textContent = word("otherLanguage");
  byId("banner").replaceChildren();
  byId("kind").replaceChildren(...KINDS.map((kind) => new Option(word(`kind.${kind}`), kind)));
  const help = ([keys, name]) => [
    element("dt", "", ...keys.split(" ").map((key) => element("kbd", "", key))),
    element("dd", "", word(`key.${name}`)),
  ];
  byId("key-list").replaceChildren(...KEY_HELP.flatMap(help));
  renderAttention();
  renderText();
  renderProgress();
}

for (const name of Object.keys(FILTERS)) {
  const chip = button("chip", () => setFilter(name));
  chip.dataset.filter = name;
  byId("filters").append(chip);
}
for (const each of actionButtons) each.addEventListener("click", () => decide(each.dataset.action));
byId("text").addEventListener("mousedown", (event) => {
  if (event.shiftKey) event.preventDefault(); // or the browser would select the words between
});
byId("text").addEventListener("click", (event) => {
  const row = event.target.closest(".row");
  if (row) select(row, { extend: event.shiftKey || extending, block: null });
});
byId("text").addEventListener("keyup", (event) => {
  if (event.key === "Tab" && event.target.pieces && !current) select(event.target);
});
byId("kind").addEventListener("change", (event) => amend({ kind: event.target.value }));
// A note is recorded as it is typed, and one visit to the field is one step to undo.
let noteEdit;
byId("note").addEventListener("focus", () => (noteEdit = {}));
byId("note").addEventListener("input", (event) => amend({ note: event.target.value.trim() }, noteEdit));
byId("clear").addEventListener("click", KEYS.delete);
byId("several").addEventListener("click", () => {
  extending = !extending;
  anchor = current;
  renderInspector();
});
byId("reviewer").addEventListener("input", renderBanner);
byId("search").addEventListener("input", () => {
  renderText();
  if (isWide() || byId("search").value || !current) return;
  // Once this event is over, the browser scrolls the field back into view.
  requestAnimationFrame(() => focusSelection(selected, current, "center"));
});
byId("undo").addEventListener("click", undo);
byId("next").addEventListener("click", KEYS.n);
byId("save").addEventListener("click", save);
byId("reviewer").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !isComposing(event)) save();
});
byId("help").addEventListener("click", KEYS["?"]);
byId("close").addEventListener("click", () => byId("keys").close());
byId("language").addEventListener("click", () => {
  language = language === "zh" ? "en" : "zh";
  renderFrame();
});
document.addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => {
  if (isUnsaved()) event.preventDefault();
});
updateFates();
savedState = currentState();
renderFrame();

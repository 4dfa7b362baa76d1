// The header, saving, the keyboard, and the start.

const KEY_HELP = [
  ["↑ ↓", "move"], ["Shift ↑ ↓", "extend"], ["N P", "attention"], ["Enter", "fold"],
  ["K R U", "decide"], ["Delete", "clear"], ["Z", "undo"], ["/", "search"], ["S", "save"],
];
const KEYS = {
  arrowdown: (event) => step(1, event.shiftKey),
  arrowup: (event) => step(-1, event.shiftKey),
  n: () => follow(leadPosition + 1),
  p: () => follow(Math.max(leadPosition, 0) - 1),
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

function save() {
  // A field reports its change on losing focus, and a shortcut takes no focus from it.
  const focused = document.activeElement;
  focused.blur();
  const reviewer = byId("reviewer").value.trim();
  byId("reviewer").setAttribute("aria-invalid", !reviewer);
  if (!reviewer) {
    byId("banner").replaceChildren(word("needName"));
    byId("reviewer").focus();
    return;
  }
  const text = `${JSON.stringify(decisionsFile(reviewer), null, 2)}\n`;
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `decisions-${data.sha256.slice(0, 8)}.json`;
  link.click();
  unsaved = false;
  const flag = element("code", "", `--decisions ${link.download}`);
  const stillHeld = data.held && !chosenScope ? ` ${word("stillHeld")}` : "";
  byId("banner").replaceChildren(word("saved"), " ", flag, stillHeld);
  focused.focus({ preventScroll: true });
}

function onKey(event) {
  const key = event.key.toLowerCase();
  const typing = event.target.matches("input:not([type=radio]), select");
  if (byId("keys").open || event.altKey || event.isComposing) return;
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
  byId("status").textContent = word(data.held ? "held" : "candidate");
  byId("status").className = data.held ? "tag kind" : "tag";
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
  if (row) select(row, { extend: event.shiftKey, block: null });
});
byId("text").addEventListener("keyup", (event) => {
  if (event.key === "Tab" && event.target.pieces && !current) select(event.target);
});
byId("kind").addEventListener("change", (event) => amend({ kind: event.target.value }));
byId("note").addEventListener("change", (event) => amend({ note: event.target.value.trim() }));
byId("search").addEventListener("input", renderText);
byId("undo").addEventListener("click", undo);
byId("next").addEventListener("click", KEYS.n);
byId("save").addEventListener("click", save);
byId("reviewer").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) save();
});
byId("help").addEventListener("click", KEYS["?"]);
byId("close").addEventListener("click", () => byId("keys").close());
byId("language").addEventListener("click", () => {
  language = language === "zh" ? "en" : "zh";
  const [place] = selectedPieces();
  renderFrame();
  if (rowOf.has(place)) reveal([place, place + 1]);
});
document.addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
renderFrame();

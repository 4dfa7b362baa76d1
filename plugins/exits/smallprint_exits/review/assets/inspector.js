// The panel under the text: facts about the selection, and the controls that decide on it.

const MOST_ADDRESSES = 5;
const actionButtons = [...document.querySelectorAll("[data-action]")];

const decidable = () => selectedPieces().filter((index) => !pieces[index].fixed);

/** The one value that all the pieces give, or undefined. */
function shared(targets, read) {
  const values = new Set(targets.map(read));
  return values.size === 1 ? [...values][0] : undefined;
}

function fact(name, ...values) {
  return element("div", "", element("dt", "", word(name)), element("dd", "", ...values));
}

function factsAbout(index) {
  const piece = pieces[index];
  const addresses = (piece.addresses ?? []).slice(0, MOST_ADDRESSES);
  const decider = marks.get(index)?.reviewer;
  const origin = element("code", "", `(${[...new Set([piece.component, piece.reason])].join(": ")})`);
  return [
    fact("reason", codeName("reason", piece.reason), " ", origin),
    fact("locator", element("code", "", piece.xpath)),
    piece.tail_of && fact("tailOf", element("code", "", piece.tail_of)),
    addresses.length && fact("addresses", ...addresses.map((address) => element("code", "address", address))),
    decider && fact("decidedBy", decider),
    piece.fixed && fact("decision", word("fixed")),
  ];
}

function renderInspector() {
  const all = selectedPieces();
  const targets = decidable();
  const action = shared(targets, (index) => marks.get(index)?.action);
  for (const each of actionButtons) {
    each.disabled = !targets.length;
    each.setAttribute("aria-pressed", each.dataset.action === action);
  }
  byId("kind-field").hidden = !action || action === "remove";
  byId("kind").value = shared(targets, keptAs) ?? "";
  byId("note").hidden = !action;
  byId("note").value = shared(targets, (index) => marks.get(index)?.note) ?? "";
  byId("undo").disabled = !undoStack.length;
  const summary = all.length ? word("selected", all.length) : word("pick");
  const facts = all.length === 1 ? factsAbout(all[0]) : [fact("selection", summary)];
  byId("facts").replaceChildren(...facts.filter(Boolean));
}

function renderProgress() {
  const count = marks.size + (chosenScope ? 1 : 0);
  byId("save").textContent = count ? word("saveSome", count) : word("save");
  renderFilters();
  paintLeads();
}

function repaint(changed) {
  for (const index of changed) {
    paintRow(index);
    if (changed.length > 1) rowOf.get(index)?.closest("details")?.setAttribute("open", "");
  }
  renderInspector();
  renderProgress();
}

/** Marks the selection. No action, or the one that it already has, clears the mark. */
function decide(action) {
  const targets = decidable();
  if (!targets.length) return;
  const next = shared(targets, (index) => marks.get(index)?.action) === action ? undefined : action;
  repaint(changeMarks(targets, (mark) => ({ ...mark, action: next })));
  announce(`${word(next ?? "cleared")}: ${word("selected", targets.length)}`);
}

function amend(fields) {
  repaint(changeMarks(decidable(), (mark) => ({ ...mark, ...fields })));
}

function undo() {
  const changed = undoMarks();
  repaint(changed);
  if (rowOf.has(changed[0])) select(rowOf.get(changed[0]));
  if (changed.length) announce(word("undone"));
}

// The panel under the text: facts about the selection, and the controls that decide on it.

const MOST_ADDRESSES = 5;
const MOST_TIES = 20;
const actionButtons = [...document.querySelectorAll("[data-action]")];

/** Markup such as a code block's line numbers is kept only when it is selected by itself. */
function takesMark(index, action, selection) {
  if (pieces[index].fixed) return false;
  const { by_markup: isMarkup } = outcomeOf(index);
  return !isMarkup || action === "remove" || selection.length === 1 || marks.has(index);
}

const marked = () => selectedPieces().filter((index) => marks.has(index));

function markable(action) {
  const selection = selectedPieces();
  return selection.filter((index) => takesMark(index, action, selection));
}

/** The one value that all the pieces give, or undefined. */
function shared(targets, read) {
  const values = new Set(targets.map(read));
  return values.size === 1 ? [...values][0] : undefined;
}

const sharedAction = (targets) => shared(targets, (index) => marks.get(index)?.action);

function fact(name, ...values) {
  return element("div", "", element("dt", "", word(name)), element("dd", "", ...values));
}

function reasonFor(index) {
  const mark = marks.get(index);
  if (mark) return { component: "reviewer", reason: REASON_OF_ACTION[mark.action] };
  if (fates[index] === outcomeOf(index).fate) return outcomeOf(index);
  return hold ? { component: "core", reason: "held" } : { reason: fates[index] === "unknown" ? "unchecked" : "dependent" };
}

const REASON_OF_ACTION = { keep: "reviewer-kept", remove: "reviewer-removed", uncertain: "reviewer-uncertain" };

function factsAbout(index) {
  const piece = pieces[index];
  const addresses = (piece.addresses ?? []).slice(0, MOST_ADDRESSES);
  const decider = marks.get(index)?.reviewer;
  const { component, reason } = reasonFor(index);
  const origin = component && element("code", "", `(${[...new Set([component, reason])].join(": ")})`);
  return [
    ...tiesOf(index).slice(0, MOST_TIES).map((other) => fact(other.role, tieLink(index, other))),
    fact("reason", codeName("reason", reason), " ", origin),
    fact("locator", element("code", "", piece.xpath)),
    piece.tail_of && fact("tailOf", element("code", "", piece.tail_of)),
    addresses.length && fact("addresses", ...addresses.map((address) => element("code", "address", address))),
    decider && fact("decidedBy", decider),
    piece.fixed && fact("decision", word("fixed")),
  ];
}

function renderInspector() {
  const all = selectedPieces();
  const action = sharedAction(markable("keep"));
  for (const each of actionButtons) {
    each.disabled = !markable(each.dataset.action).length;
    each.setAttribute("aria-pressed", each.dataset.action === action);
  }
  byId("clear").hidden = !marked().length;
  byId("kind-field").hidden = !action || action === "remove";
  byId("kind").value = shared(marked(), keptAs) ?? "";
  byId("note").hidden = !action;
  if (document.activeElement !== byId("note")) {
    byId("note").value = shared(marked(), (index) => marks.get(index).note) ?? "";
  }
  byId("undo").disabled = !undoStack.length;
  byId("several").setAttribute("aria-pressed", extending);
  const summary = all.length ? word("selected", all.length) : word(isWide() ? "pick" : "pickByTouch");
  const facts = all.length === 1 && !extending ? factsAbout(all[0]) : [fact("selection", summary)];
  if (extending) facts.push(fact("several", word("severalHint")));
  byId("facts").replaceChildren(...facts.filter(Boolean));
}

/** Shows what the changed marks lead to. */
function refresh(changed) {
  const affected = new Set([...changed, ...updateFates()]);
  for (const index of [...affected]) {
    for (const other of tiesOf(index)) for (const at of indices(other.range)) affected.add(at);
  }
  for (const index of affected) updateRow(index);
  for (const index of changed.length > 1 ? changed : []) openFoldAround(index);
  renewCards();
  renderInspector();
  renderProgress();
}

/** Marks the selection. No action, or the one that it already has, clears the mark. */
function decide(action) {
  const clears = !action || sharedAction(markable(action)) === action;
  const targets = clears ? marked() : markable(action);
  if (!targets.length) return;
  changeMarks(targets, (mark) => (clears ? undefined : { ...mark, action }));
  extending = false;
  refresh(targets);
  announce(`${word(clears ? "cleared" : action)}: ${word("selected", targets.length)}`);
}

function amend(fields, edit) {
  const targets = marked();
  changeMarks(targets, (mark) => ({ ...mark, ...fields }), edit);
  refresh(targets);
}

function undo() {
  const step = undoStack.pop();
  if (!step) return;
  step.revert();
  refresh(step.pieces);
  if (rowOf.has(step.pieces[0])) select(rowOf.get(step.pieces[0]));
  announce(word("undone"));
}

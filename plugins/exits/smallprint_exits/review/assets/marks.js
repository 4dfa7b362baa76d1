// What the reviewer has decided, and the file that records it.

const KINDS = ["content", "disclosure", "limitation", "correction", "licence", "attribution"];

/** By piece: { action, kind, note }, and `from` while it is an earlier decision left as it was. */
const marks = new Map();
const undoStack = [];
const earlier = data.earlier?.decisions ?? [];
let chosenScope = data.earlier?.scope ?? null;
let unsaved = false;

for (const decision of earlier) {
  const { action, kind, note, reviewer } = decision.saved;
  for (const index of decision.range ? indices(decision.range) : []) {
    if (!pieces[index].fixed) marks.set(index, { action, kind, note, reviewer, from: decision });
  }
}
const earlierMarks = new Map(marks);

/** The pieces in the scope's root, or null while nobody can tell. */
function scopeRange() {
  if (!chosenScope || chosenScope === data.earlier?.scope) return data.scopeRange;
  return data.scopes.find((scope) => scope.xpath === chosenScope)?.range ?? null;
}

/** A piece's fate before any mark, with a newly chosen scope taken into account. */
function proposedFate(index) {
  const piece = pieces[index];
  const changed = chosenScope && chosenScope !== data.earlier?.scope && scopeRange();
  if (piece.fixed || !changed) return piece.fate;
  if (within(scopeRange(), index)) return "content";
  return piece.kind ? "notice" : "omitted";
}

/** What a piece becomes when it is kept. Undefined leaves that to the next run. */
function keptAs(index) {
  const chosen = marks.get(index)?.kind;
  if (chosen) return chosen;
  const fate = proposedFate(index);
  if (fate === "content") return "content";
  if (fate === "notice") return pieces[index].kind ?? "limitation";
  if (!scopeRange()) return undefined;
  return within(scopeRange(), index) ? "content" : "limitation";
}

function fateOf(index) {
  const mark = marks.get(index);
  if (!mark) return proposedFate(index);
  if (mark.action === "remove") return "omitted";
  const inPlace = proposedFate(index) === "content" && !earlierMarks.has(index);
  return inPlace || (keptAs(index) ?? "content") === "content" ? "content" : "notice";
}

/** Gives each piece the mark that `change` makes of its present one. Returns the pieces. */
function changeMarks(targets, change) {
  const open = targets.filter((index) => !pieces[index].fixed);
  if (open.length) undoStack.push(open.map((index) => [index, marks.get(index)]));
  for (const index of open) {
    const { action, kind, note } = marks.get(index) ?? {};
    setMark(index, change({ action, kind, note }));
  }
  return open;
}

function undoMarks() {
  const step = undoStack.pop() ?? [];
  for (const [index, mark] of step) setMark(index, mark);
  return step.map(([index]) => index);
}

function setMark(index, mark) {
  if (mark?.action) marks.set(index, mark);
  else marks.delete(index);
  unsaved = true;
}

/** An earlier decision is copied as it was. Once a part of it changes, it is said piece by piece. */
function decisionsFile(reviewer) {
  const changed = (index) => marks.get(index) !== earlierMarks.get(index);
  const standing = new Set(earlier.filter(({ range }) => !range || !indices(range).some(changed)));
  const decisions = [...standing].map((decision) => decision.saved);
  for (const [index, mark] of [...marks].sort(([a], [b]) => a - b)) {
    if (standing.has(mark.from)) continue;
    const { xpath, first, last, text } = pieces[index];
    const kind = mark.action === "remove" ? undefined : keptAs(index);
    const note = mark.note || undefined;
    decisions.push({ action: mark.action, xpath, text, first, last, kind, note, reviewer: mark.reviewer });
  }
  return {
    format: "smallprint-decisions",
    version: 1,
    sha256: data.sha256,
    parser: data.parser,
    reviewer,
    scope: chosenScope ?? undefined,
    decisions,
  };
}

// What the reviewer has decided, and the file that records it.

const KINDS = ["content", "disclosure", "limitation", "correction", "licence", "attribution"];

/** By piece: { action, kind, note }, and `from` while it is an earlier decision left as it was. */
const marks = new Map();
/** Each step has the `pieces` that it changed, and `revert`. */
const undoStack = [];
const earlier = data.earlier?.decisions ?? [];
/** The scope of the extraction that made this page, if a reviewer chose it. */
const firstScope = data.earlier?.scope ?? null;
let chosenScope = firstScope;

/** An earlier decision may leave its kind to the extraction, whose answer then stands. */
function appliedKind({ fate, kind }) {
  if (fate === "omitted") return undefined;
  return fate === "content" ? "content" : (kind ?? "limitation");
}

for (const decision of earlier) {
  const { action, note, reviewer } = decision.saved;
  for (const index of decision.range ? indices(decision.range) : []) {
    const kind = action === "remove" ? undefined : (decision.saved.kind ?? appliedKind(pieces[index]));
    if (!pieces[index].inert) marks.set(index, { action, kind, note, reviewer, from: decision });
  }
}
const earlierMarks = new Map(marks);
const marking = new Set([...marks.values()].map((mark) => mark.from));
/** Earlier decisions that mark no piece, and those of them that the reviewer has cleared. */
const unplaced = earlier.filter((decision) => !marking.has(decision));
const dropped = new Set();

/** Gives each piece the mark that `change` makes of its present one. Steps of one `edit` merge. */
function changeMarks(targets, change, edit) {
  const before = targets.map((index) => marks.get(index));
  const revert = () => targets.forEach((index, at) => setMark(index, before[at]));
  if (!edit || undoStack.at(-1)?.edit !== edit) undoStack.push({ pieces: targets, revert, edit });
  for (const index of targets) {
    const { action, kind, note } = marks.get(index) ?? {};
    setMark(index, change({ action, kind, note }));
  }
}

function setMark(index, mark) {
  if (mark?.action) marks.set(index, mark);
  else marks.delete(index);
}

function toggleDropped(decision) {
  const toggle = () => dropped.delete(decision) || dropped.add(decision);
  toggle();
  undoStack.push({ pieces: [], revert: toggle });
}

/** An earlier decision as it can be saved again, or null if it must be said piece by piece. */
function carriedForward(decision) {
  const covered = decision.range ? indices(decision.range) : [];
  if (dropped.has(decision) || covered.some((index) => marks.get(index) !== earlierMarks.get(index))) return null;
  if (decision.saved.action === "remove") return decision.saved;
  const own = covered.filter((index) => marks.get(index)?.from === decision && !pieces[index].fixed);
  const kinds = [...new Set(own.map(keptAs))];
  return kinds.length > 1 ? null : { ...decision.saved, kind: kinds[0] ?? decision.saved.kind };
}

function decisionsFile(reviewer) {
  const carried = new Map(earlier.map((decision) => [decision, carriedForward(decision)]));
  const decisions = [...carried.values()].filter(Boolean);
  for (const [index, mark] of [...marks].sort(([a], [b]) => a - b)) {
    if (carried.get(mark.from)) continue;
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

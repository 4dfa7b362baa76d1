// What the next extraction will give: the chosen scope's own extraction, under the marks.

/** The extraction with the chosen scope. A typed XPath has none, so the first stands in. */
let preview;
let scopeIsChecked;
/** By piece: "content", "notice", "omitted", or "unknown" under an unchecked scope. */
let fates = [];
/** The hold that will stop the page, if any. */
let hold;
let dependencyOf;
/** By piece: the outcome that it has because other text is kept. */
const brought = new Map();

const previewOf = (xpath) => data.previews.find((each) => each.xpath === xpath);
/** What becomes of a piece that has no mark. */
const outcomeOf = (index) => brought.get(index) ?? data.outcomes[preview.outcomes[index]];

/** What a piece becomes when it is kept. Undefined leaves that to the next run. */
function keptAs(index) {
  const chosen = marks.get(index)?.kind;
  if (chosen) return chosen;
  const dependency = dependencyOf.get(index);
  const { fate, kind } = dependency ? data.outcomes[dependency.outcome] : outcomeOf(index);
  if (fate === "notice") return kind ?? "limitation";
  if (fate === "content" || within(preview.root, index)) return "content";
  return preview.root ? (kind ?? "limitation") : undefined;
}

function ownFate(index) {
  const mark = marks.get(index);
  if (pieces[index].inert || mark?.action === "remove") return "omitted";
  if (!mark) return scopeIsChecked ? outcomeOf(index).fate : "unknown";
  if (pieces[index].fixed) return "omitted";
  const kind = keptAs(index);
  return !kind ? "unknown" : kind === "content" ? "content" : "notice";
}

/** A note, its claim and a table's header come and go with other text. */
function applyDependencies() {
  const unmarked = preview.dependencies.filter(({ piece }) => !marks.has(piece));
  for (const { piece } of unmarked) fates[piece] = "omitted";
  for (const { piece, on, onNotices, outcome } of unmarked) {
    const brings = (fate) => fate === "content" || (onNotices && fate === "notice");
    if (brought.has(piece) || !on.some((range) => fates.slice(...range).some(brings))) continue;
    brought.set(piece, data.outcomes[outcome]);
    fates[piece] = brought.get(piece).fate;
  }
}

/** Works every fate out again. Returns the pieces whose fate changed. */
function updateFates() {
  const before = fates;
  brought.clear();
  scopeIsChecked = Boolean(previewOf(chosenScope));
  preview = previewOf(chosenScope) ?? data.previews[0];
  dependencyOf = new Map(preview.dependencies.map((each) => [each.piece, each]));
  fates = pieces.map((_, index) => ownFate(index));
  hold = undefined;
  if (scopeIsChecked) {
    applyDependencies();
    hold = preview.holds.find(({ code }) => code !== "no-content");
    if (!fates.includes("content")) hold ??= { code: "no-content" };
    if (hold) fates.fill("omitted");
  }
  return indices([0, pieces.length]).filter((index) => fates[index] !== before[index]);
}

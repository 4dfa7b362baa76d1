// Ties between claims and their caveats, to follow in either direction.

/** By piece: each other end, as { role, tie, text, range }. */
const ties = new Map();

function addTie(from, other) {
  for (const index of indices(from)) {
    if (!ties.has(index)) ties.set(index, []);
    if (!pieces[index].inert) ties.get(index).push(other);
  }
}

for (const { text, range, claims } of data.caveats) {
  for (const claim of claims) {
    addTie(claim.range, { role: "caveat", tie: claim.tie, text, range });
    addTie(range, { role: "claim", ...claim });
  }
}

const tiesOf = (index) => ties.get(index) ?? [];
const tieName = (tie) => codeName("tie", tie);
const inferredClass = (tie) => (tie === "mark" ? "" : "inferred");
/** A claim that the next extraction will give without its caveat. */
const losesCaveat = (index, other) =>
  other.role === "caveat" &&
  ["content", "notice"].includes(fates[index]) &&
  indices(other.range).every((at) => fates[at] === "omitted");

/** The piece that the last tie was followed from, so that the same key leads back to it. */
let tieOrigin = null;
const lastFollowed = new Map();

function followTie(index, other) {
  const isReturn = within(other.range, tieOrigin);
  reveal(indices(other.range));
  tieOrigin = isReturn ? null : index;
  lastFollowed.set(index, other);
  announce(`${word(other.role)}, ${tieName(other.tie)}`);
}

/** Back to where the reviewer came from, or else on to the piece's next tie. */
function followNextTie(index) {
  const others = tiesOf(index);
  const back = others.find((other) => within(other.range, tieOrigin));
  const next = others[(others.indexOf(lastFollowed.get(index)) + 1) % others.length];
  if (others.length) followTie(index, back ?? next);
}

/** One tag for each sort of tie that the piece has. */
function tieTags(index) {
  const sorts = groupBy(tiesOf(index), (other) => `${other.role} ${other.tie}`);
  return [...sorts.values()].map((others) => {
    const { role, tie } = others[0];
    const lost = others.some((other) => losesCaveat(index, other));
    const follow = (event) => {
      event.stopPropagation();
      followTie(index, others.find((other) => within(other.range, tieOrigin)) ?? others[0]);
    };
    const label = lost ? word("caveatLost") : word(`${role}s${tie === "mark" ? "" : "Inferred"}`, others.length);
    const tag = button(`tag tie ${inferredClass(tie)} ${lost ? "lost" : ""}`, follow, label);
    return Object.assign(tag, { tabIndex: -1, title: tieName(tie) });
  });
}

/** A claim's or a caveat's text, in which `~~` encloses struck words. */
function tiedWords(className, { text, context }) {
  const words = pageWords(className, "");
  const parts = text.slice(0, 300).split(/~~(.+?)~~/);
  words.append(...parts.map((part, at) => (at % 2 ? element("s", "", part) : part)));
  if (context) words.append(" ", element("small", "", `(${context})`));
  return words;
}

function tieLink(index, other) {
  return button(
    `tie-link ${inferredClass(other.tie)}`,
    () => followTie(index, other),
    element("span", "how", tieName(other.tie)),
    tiedWords("", other),
  );
}

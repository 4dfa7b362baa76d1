// The page's text in order: its rows, the folds, the filters and the selection.

// Rows stand in batches that the browser lays out only when they come near the screen.
const BATCH = 50;
const FILTERS = {
  all: () => true,
  content: (index) => fateOf(index) === "content",
  notice: (index) => fateOf(index) === "notice",
  omitted: (index) => fateOf(index) === "omitted",
  hidden: (index) => Boolean(pieces[index].hidden),
  decided: (index) => marks.has(index),
};

let filter = "all";
let rowOf = new Map();
/** Every row and fold in order, each with the `pieces` that it stands for. */
let stops = [];
let current = null;
let anchor = null;
let selected = [];

const selectedPieces = () => [...new Set(selected.flatMap((stop) => stop.pieces))];

function pieceText(index) {
  const { text, layout, media } = pieces[index];
  return media ? `[${word("picture")}] ${text}`.trim() : (layout ?? text);
}

/** The piece's words as nodes. Slices count code points, which a string's indices do not. */
function styledWords(index) {
  const [text, { struck }] = [pieceText(index), pieces[index]];
  if (!struck) return pageWords("words", text);
  const [characters, words] = [[...text], pageWords("words", "")];
  const slice = (start, end) => characters.slice(start, end).join("");
  let at = 0;
  for (const [start, end] of struck) {
    words.append(slice(at, start), element("s", "", slice(start, end)));
    at = end;
  }
  words.append(slice(at));
  return words;
}

function makeStop(node, covered) {
  node.tabIndex = -1;
  node.pieces = covered;
  node.position = stops.push(node) - 1;
  return node;
}

function makeRow(index) {
  const row = makeStop(element("div"), [index]);
  row.setAttribute("role", "group");
  rowOf.set(index, row);
  paintRow(index);
  return row;
}

function paintRow(index) {
  const row = rowOf.get(index);
  if (!row) return;
  const piece = pieces[index];
  const mark = marks.get(index);
  const fate = fateOf(index);
  const kind = fate === "notice" ? (keptAs(index) ?? "limitation") : fate === "content" && piece.kind;
  const shape = /^(h[1-6]|th)$/.test(piece.tag) ? "heading" : piece.tag === "pre" ? "code" : "";
  const selection = row.classList.contains("selected") ? "selected" : "";
  row.className = `row ${fate} ${shape} ${selection} ${piece.hidden ? "hidden-text" : ""}`;
  row.classList.toggle("navigation", Boolean(piece.navigation));
  row.dataset.mark = mark?.action ?? "";
  const explained = !mark && fate === piece.fate && fate === "omitted" && piece.reason !== "held";
  row.replaceChildren(
    element("span", "fate", word(`fate.${fate}`)),
    styledWords(index),
    element(
      "span",
      "tags",
      kind && element("span", "tag kind", word(`kind.${kind}`)),
      piece.hidden && element("span", "tag", word("filter.hidden")),
      explained && element("span", "reason", codeName("reason", piece.reason)),
      !mark && earlierMarks.has(index) && element("span", "tag", word("cleared")),
      mark && element("span", `tag stamp ${mark.action}`, word(mark.action)),
    ),
  );
}

function makeFold(range) {
  const covered = indices(range);
  const worded = covered.filter((index) => pieces[index].text && !pieces[index].inert);
  const preview = worded.slice(0, 12).map((index) => (pieces[index].layout ?? pieces[index].text).slice(0, 60));
  const summary = element(
    "summary",
    "row fold",
    element("span", "fate", word("folded", covered.length)),
    pageWords("words", preview.join(" · ") || word("code")),
    element("span", "tags", element("span", "reason", worded.length ? word("navigation") : "")),
  );
  makeStop(summary, covered);
  const fold = element("details", "", summary, batched(covered.map(makeRow)));
  fold.open = covered.some((index) => marks.has(index));
  return fold;
}

function batched(nodes) {
  const batches = document.createDocumentFragment();
  for (let at = 0; at < nodes.length; at += BATCH) {
    const some = nodes.slice(at, at + BATCH);
    batches.append(element("div", nodes.length > 4 * BATCH ? "batch" : "", ...some));
  }
  return batches;
}

const searchable = (text) => text.toLowerCase().replaceAll(/\s+/g, "");

function renderText() {
  const sought = searchable(byId("search").value);
  const folding = filter === "all" && !sought;
  const byStart = (ranges) => new Map(folding ? ranges.map((range) => [range[0], range]) : []);
  const [folds, tableRows] = [byStart(data.folds), byStart(data.tableRows)];
  const nodes = [];
  [rowOf, stops, selected, current, anchor] = [new Map(), [], [], null, null];
  for (let index = 0; index < pieces.length; index += 1) {
    const [fold, cells] = [folds.get(index), tableRows.get(index)];
    if (fold && indices(fold).every((at) => proposedFate(at) === "omitted")) {
      nodes.push(makeFold(fold));
      index = fold[1] - 1;
    } else if (cells) {
      nodes.push(element("div", "cells", ...indices(cells).map(makeRow)));
      index = cells[1] - 1;
    } else if (FILTERS[filter](index) && (!sought || searchable(pieces[index].text).includes(sought))) {
      nodes.push(makeRow(index));
    }
  }
  byId("text").replaceChildren(nodes.length ? batched(nodes) : element("p", "empty", word("nothing")));
  if (stops.length) stops[0].tabIndex = 0;
  renderInspector();
}

function renderFilters() {
  const all = indices([0, pieces.length]);
  for (const chip of byId("filters").children) {
    const name = chip.dataset.filter;
    const count = all.filter(FILTERS[name]).length.toLocaleString(language);
    chip.replaceChildren(word(`filter.${name}`), " ", element("span", "count", count));
    chip.setAttribute("aria-pressed", name === filter);
  }
}

function setFilter(name) {
  filter = name;
  renderFilters();
  renderText();
}

const isFoldedAway = (stop) => stop.tagName !== "SUMMARY" && stop.closest("details")?.open === false;

function select(stop, { extend = false, block = "nearest" } = {}) {
  if (!extend || !anchor) anchor = stop;
  for (const old of selected) old.classList.remove("selected");
  const [first, last] = [anchor.position, stop.position].sort((a, b) => a - b);
  // An open fold's rows speak for themselves in a range, so that it takes only those it covers.
  const isOpenFold = (each) => each.tagName === "SUMMARY" && each.parentElement.open;
  selected = stops.slice(first, last + 1).filter((each) => first === last || !isOpenFold(each));
  for (const each of selected) each.classList.add("selected");
  (current ?? stops[0]).tabIndex = -1;
  current = stop;
  stop.tabIndex = 0;
  renderInspector();
  stop.focus({ preventScroll: true });
  if (block) stop.scrollIntoView({ block });
}

function step(direction, extend) {
  let position = current ? current.position + direction : 0;
  while (stops[position] && isFoldedAway(stops[position])) position += direction;
  if (stops[position]) select(stops[position], { extend });
}

/** Selects the pieces in `range`, whatever filter or fold hides them. */
function reveal(range) {
  if (!indices(range).every((index) => rowOf.has(index))) {
    byId("search").value = "";
    setFilter("all");
  }
  const [first, last] = [rowOf.get(range[0]), rowOf.get(range[1] - 1)];
  for (const row of [first, last]) row.closest("details")?.setAttribute("open", "");
  anchor = last;
  select(first, { extend: true, block: "center" });
}

// The page's text in order: its rows, the folds, the filters and the selection.

// Rows stand in batches that the browser lays out only when they come near the screen.
const BATCH = 50;
const FILTERS = {
  all: () => true,
  content: (index) => fates[index] === "content",
  notice: (index) => fates[index] === "notice",
  omitted: (index) => fates[index] === "omitted",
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
/** Whether a plain click extends the selection, for a screen that has no Shift key. */
let extending = false;
/** The piece to come back to when the rows are drawn again. */
let place = null;
let showsEverything = true;

const selectedPieces = () => [...new Set(selected.flatMap((stop) => stop.pieces))];

function pieceText(index) {
  const { text, layout, media } = pieces[index];
  return media ? `[${word("picture")}] ${text}`.trim() : (layout ?? text);
}

/** The piece's words as nodes. Slices count code points, which a string's indices do not. */
function styledWords(index) {
  const [text, { struck = [], raised = [] }] = [pieceText(index), pieces[index]];
  if (!struck.length && !raised.length) return pageWords("words", text);
  const [characters, words] = [[...text], pageWords("words", "")];
  const edges = [...new Set([0, ...struck.flat(), ...raised.flat(), characters.length])].sort((a, b) => a - b);
  const [isStruck, isRaised] = [struck, raised].map((slices) => new Set(slices.flatMap(indices)));
  for (const [at, start] of edges.slice(0, -1).entries()) {
    let part = characters.slice(start, edges[at + 1]).join("");
    if (isRaised.has(start)) part = element("sup", "", part);
    words.append(isStruck.has(start) ? element("s", "", part) : part);
  }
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
  updateRow(index);
  return row;
}

function updateRow(index) {
  const row = rowOf.get(index);
  if (!row) return;
  const piece = pieces[index];
  const mark = marks.get(index);
  const fate = fates[index];
  const kind = fate === "notice" ? keptAs(index) : fate === "content" && outcomeOf(index).kind;
  const shape = /^(h[1-6]|th)$/.test(piece.tag) ? "heading" : piece.tag === "pre" ? "code" : "";
  const selection = row.classList.contains("selected") ? "selected" : "";
  row.className = `row ${fate} ${shape} ${selection} ${piece.hidden ? "hidden-text" : ""}`;
  row.classList.toggle("navigation", Boolean(piece.navigation));
  row.dataset.mark = mark?.action ?? "";
  const { reason } = reasonFor(index);
  const explained = !mark && fate === "omitted" && reason !== "held";
  row.replaceChildren(
    element("span", "fate", word(`fate.${fate}`)),
    styledWords(index),
    element(
      "span",
      "tags",
      kind && element("span", "tag kind", word(`kind.${kind}`)),
      piece.hidden && element("span", "tag", word("filter.hidden")),
      explained && element("span", "reason", codeName("reason", reason)),
      ...tieTags(index),
      !mark && earlierMarks.has(index) && element("span", "tag", word("cleared")),
      mark && element("span", `tag mark ${mark.action}`, word(mark.action)),
    ),
  );
}

/** What a fold holds, as far as that can be told. Links are not always navigation. */
function foldLabel(worded) {
  const count = (key) => worded.filter((index) => pieces[index][key]).length;
  if (count("price")) return element("span", "tag kind", word("prices", count("price")));
  if (!worded.length) return null;
  const [most] = [["navigation", "links"], ["media", "pictures"]].filter(([key]) => 2 * count(key) >= worded.length);
  return element("span", "reason", word(most?.[1] ?? "shortLines"));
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
    element("span", "tags", foldLabel(worded)),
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

const hasGuessedHeight = (batch) =>
  batch.matches(".batch") &&
  Math.abs(batch.getBoundingClientRect().bottom - batch.lastElementChild.getBoundingClientRect().bottom) > 1;

/** The first row that is on the screen, or the selected one if that is. */
function visibleStop() {
  const top = Math.max(byId("text").getBoundingClientRect().top, 0);
  if (!isWide() && top > 0) return null; // the search field and the cards are on the screen
  const reaches = (node) => node.getBoundingClientRect().bottom > top;
  if (current && reaches(current) && current.getBoundingClientRect().top < innerHeight) return current;
  for (const batch of byId("text").children) {
    if (!reaches(batch)) continue;
    // Just after a jump, rows may not yet fit their batch. The next batch's start is then surer.
    if (hasGuessedHeight(batch) && batch.nextElementSibling?.getBoundingClientRect().top < innerHeight) continue;
    const first = [...batch.querySelectorAll(".row")].find((row) => !isFoldedAway(row) && reaches(row));
    if (first) return first;
  }
  return null;
}

/** The row that shows a piece, or its closed fold. */
function stopFor(index) {
  const row = rowOf.get(index);
  return row && isFoldedAway(row) ? row.closest("details").firstChild : row;
}

/** A batch has a guessed height until it is laid out, so those beside the row are laid out first. */
function scrollToStop(stop, block) {
  for (let batch = stop.closest(".batch"); batch; batch = batch.parentElement.closest(".batch")) {
    for (const near of [batch.previousElementSibling, batch, batch.nextElementSibling]) near?.classList.add("laid-out");
  }
  stop.scrollIntoView({ block });
}

/** Draws the rows again. The selection stays if it can, and so does the place. */
function renderText() {
  if (showsEverything) place = visibleStop()?.pieces[0] ?? null;
  const [wasSelected, wasCurrent] = [selectedPieces(), current?.tagName === "DIV" && current.pieces[0]];
  const sought = searchable(byId("search").value);
  const folding = filter === "all" && !sought;
  const byStart = (ranges) => new Map(folding ? ranges.map((range) => [range[0], range]) : []);
  const [folds, tableRows] = [byStart(preview.folds), byStart(data.tableRows)];
  const nodes = [];
  [rowOf, stops, selected, current, anchor] = [new Map(), [], [], null, null];
  for (let index = 0; index < pieces.length; index += 1) {
    const [fold, cells] = [folds.get(index), tableRows.get(index)];
    if (fold && scopeIsChecked) {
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
  showsEverything = folding;
  if (rowOf.has(wasCurrent)) {
    openFoldAround(wasCurrent);
    anchor = rowOf.get(wasCurrent);
    setSelection(wasSelected.filter((index) => rowOf.has(index)).map((index) => rowOf.get(index)), anchor);
  }
  // On a narrow screen the search field scrolls with the text, and must not leave while in use.
  const searching = sought && document.activeElement === byId("search");
  if (searching) byId("text").scrollTop = 0;
  else if (isWide() || !byId("attention").contains(document.activeElement)) {
    if (stopFor(place)) scrollToStop(stopFor(place), stopFor(place) === current ? "center" : "start");
  }
  renderInspector();
}

function renderFilters() {
  const all = indices([0, pieces.length]);
  for (const chip of byId("filters").children) {
    const name = chip.dataset.filter;
    const known = scopeIsChecked || !["content", "notice", "omitted"].includes(name);
    const count = known ? all.filter(FILTERS[name]).length.toLocaleString(language) : "?";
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

const openFoldAround = (index) => rowOf.get(index)?.closest("details")?.setAttribute("open", "");

function setSelection(chosen, focused) {
  for (const old of selected) old.classList.remove("selected");
  selected = chosen;
  for (const each of selected) each.classList.add("selected");
  (current ?? stops[0]).tabIndex = -1;
  current = focused;
  current.tabIndex = 0;
}

function focusSelection(chosen, stop, block) {
  // First, so that a field which is being typed in is done with before the selection changes.
  stop.focus({ preventScroll: true });
  setSelection(chosen, stop);
  place = stop.pieces[0];
  renderInspector();
  if (block) scrollToStop(stop, block);
}

function select(stop, { extend = false, block = "nearest" } = {}) {
  if (!extend || !anchor) anchor = stop;
  const [first, last] = [anchor.position, stop.position].sort((a, b) => a - b);
  // In a range, an open fold counts only through those of its rows that the range covers.
  const isOpenFold = (each) => each.tagName === "SUMMARY" && each.parentElement.open;
  focusSelection(stops.slice(first, last + 1).filter((each) => first === last || !isOpenFold(each)), stop, block);
}

function step(direction, extend) {
  let position = current ? current.position + direction : 0;
  while (stops[position] && isFoldedAway(stops[position])) position += direction;
  if (stops[position]) select(stops[position], { extend });
}

/** Selects these pieces, whatever filter or fold hides them. */
function reveal(targets, focus = targets[0]) {
  if (!targets.every((index) => rowOf.has(index))) {
    byId("search").value = "";
    setFilter("all");
  }
  targets.forEach(openFoldAround);
  anchor = rowOf.get(focus);
  focusSelection(targets.map((index) => rowOf.get(index)), anchor, "center");
}

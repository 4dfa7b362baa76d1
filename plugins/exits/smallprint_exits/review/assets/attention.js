// What needs attention first: a hold, the scope, doubts, a model's suggestions and the notices.

const SHOWN_AT_FIRST = 4;
const ABOUT_THE_SCOPE = ["uncertain-scope", "little-content"];

/** Each card that leads to pieces, in the order shown: { targets, focus, card }. */
let linkedCards = [];
let cardPosition = -1;

/** `targets` are the pieces that the card selects, and `focus` is the one that it shows. */
function card({ targets, focus }, heading, ...lines) {
  const content = [heading && element("span", "card-title", heading), ...lines];
  if (!targets?.length) return element("div", "card", ...content);
  const position = linkedCards.length;
  const made = button("card", () => follow(position), ...content);
  linkedCards.push({ targets, focus, card: made });
  return made;
}

function follow(position) {
  if (!linkedCards.length) return;
  linkedCards[cardPosition]?.card.removeAttribute("aria-current");
  cardPosition = (position + linkedCards.length) % linkedCards.length;
  const { targets, focus, card } = linkedCards[cardPosition];
  card.closest("details")?.setAttribute("open", "");
  card.setAttribute("aria-current", "true");
  card.scrollIntoView({ block: "nearest" });
  reveal(targets, focus);
}

const excerpt = (index) => pageWords("excerpt", pieceText(index).slice(0, 300));

function group(title, cards, preface, shown = SHOWN_AT_FIRST) {
  if (!cards.length && !preface) return null;
  const rest = cards.length > shown + 1 ? cards.splice(shown) : [];
  const more = element("details", "more", element("summary", "", word("more", rest.length)));
  for (const each of rest) more.append(each);
  return element(
    "section",
    "",
    element("h2", "", title, " ", element("span", "count", String(cards.length + rest.length))),
    preface && element("p", "hint", preface),
    ...cards,
    rest.length && more,
  );
}

/** A doubt names an element, which may hold more than the doubt is about. */
function doubtPieces({ code, message, range }) {
  const all = range ? indices(range) : [];
  const leftOut = all.filter((index) => pieces[index].fate === "omitted" && !pieces[index].inert);
  const targets = code === "uncertain-scope" && leftOut.length ? leftOut : all;
  const worded = targets.filter((index) => !pieces[index].inert && pieces[index].text);
  const quoted = worded.filter((index) => message.includes(pieces[index].text.slice(0, 40)));
  quoted.sort((a, b) => pieces[b].text.length - pieces[a].text.length);
  return { targets, focus: quoted[0] ?? worded[0] ?? targets[0], isQuoted: quoted.length > 0 };
}

/** Whether a piece will be kept, or is left out only by its own mark, which settles its card. */
const staysListed = (index) => fates[index] !== "omitted" || (marks.has(index) && outcomeOf(index).fate !== "omitted");

/** The doubts are those of the extraction that made this page. Marks and scopes can outdate them. */
function stillApplies({ code, range }) {
  const targets = range ? indices(range) : [];
  if (code === "reviewer-uncertain" && targets.length) return targets.some((at) => marks.get(at)?.action === "uncertain");
  if (code === "small-print-removed" && targets.length) return targets.some((at) => fates[at] === "omitted");
  if (chosenScope === firstScope) return true;
  const holds = previewOf(firstScope)?.holds ?? [];
  if (ABOUT_THE_SCOPE.includes(code) || holds.some((each) => each.code === code)) return false;
  return !targets.some((at) => pieces[at].fate !== "omitted") || targets.some(staysListed);
}

function currentDoubts() {
  const holds = chosenScope !== firstScope && scopeIsChecked ? preview.holds : [];
  return [...holds, ...data.doubts.filter(stillApplies)];
}

function currentTies() {
  const isListed = ({ range }) => indices(range).some(staysListed);
  return data.caveats.flatMap((caveat) => caveat.claims.filter(isListed).map((claim) => [claim, caveat]));
}

const currentNotices = () =>
  indices([0, pieces.length]).filter((index) => outcomeOf(index).fate === "notice" && staysListed(index));

function doubtGroups() {
  return [...groupBy(currentDoubts(), (doubt) => doubt.code)].map(([code, doubts]) => {
    // Messages are in English. Where the interface has its own words for a code, they replace it.
    const explanation = word(`explain.${code}`);
    const cards = doubts.map((doubt) => {
      const place = doubtPieces(doubt);
      const message = !(explanation && doubt.range) && element("span", "message", doubt.message);
      return card(place, null, message, doubt.range && !(message && place.isQuoted) && excerpt(place.focus));
    });
    return group(codeName("doubt", code), cards, explanation);
  });
}

function unplacedGroup() {
  const cards = unplaced.map((decision) => {
    const { action, text, xpath } = decision.saved;
    decision.button = button("", () => (toggleDropped(decision), refresh([])), word("clear"));
    return card({}, word(action), pageWords("excerpt", text), element("code", "", xpath), decision.button);
  });
  return group(word("unplaced"), cards);
}

function suggestionGroups() {
  if (!data.reply) return [];
  const cards = data.reply.suggestions.map((item) =>
    card(
      { targets: item.piece === null ? [] : [item.piece] },
      word(`suggests.${item.action}`),
      ...item.faults.map((fault) => element("span", "fault", word(`fault.${fault}`))),
      item.quote && pageWords(item.piece === null ? "quote invented" : "quote", item.quote),
      !item.quote && item.piece !== null && excerpt(item.piece),
      item.reason && element("span", "message", item.reason),
      item.question && element("span", "question", item.question),
    ),
  );
  const unread = data.reply.unread.map((text) => card({}, null, element("span", "message", text)));
  return [group(word("suggestions"), cards, word("suggestionsHint"), 50), group(word("unread"), unread)];
}

function tieGroup() {
  const cards = currentTies().map(([claim, caveat]) =>
    card(
      { targets: indices(claim.range) },
      null,
      tiedWords("claim", claim),
      tiedWords(`excerpt caveat ${inferredClass(claim.tie)}`, caveat),
      element("span", "how", tieName(claim.tie)),
    ),
  );
  return group(word("ties"), cards);
}

function pieceGroups() {
  const notices = currentNotices();
  const cardOf = (index, heading) => card({ targets: [index] }, heading, excerpt(index));
  const kindOf = (index) => word(`kind.${outcomeOf(index).kind ?? "limitation"}`);
  return [
    group(word("rescued"), notices.map((index) => cardOf(index, kindOf(index)))),
    group(word("passages"), preview.passages.map((index) => cardOf(index))),
  ];
}

/** What the cards are about, in a form that can be compared. */
const cardSubjects = () =>
  JSON.stringify([currentDoubts().map(({ code, range }) => [code, range]), currentTies().map(([claim]) => claim.range), currentNotices()]);
let renderedSubjects;

/** Renders the cards again if marks have changed which there are, and keeps the reviewer's place. */
function renewCards() {
  if (cardSubjects() === renderedSubjects) return;
  const [position, targets] = [cardPosition, String(linkedCards[cardPosition]?.targets)];
  renderAttention(shownChooser);
  const distance = (at) => Math.abs(at - position);
  const same = [...linkedCards.keys()].filter((at) => String(linkedCards[at].targets) === targets);
  cardPosition = same.sort((a, b) => distance(a) - distance(b))[0] ?? Math.max(position - 1, -1);
  if (same.length) linkedCards[cardPosition].card.setAttribute("aria-current", "true");
  linkedCards[cardPosition]?.card.closest("details")?.setAttribute("open", "");
}

/** A chooser that is given stays in the document, with its focus and its place on the screen. */
function renderAttention(chooser = scopeChooser()) {
  [linkedCards, cardPosition, renderedSubjects] = [[], -1, cardSubjects()];
  const [aside, top] = [byId("attention"), chooser?.getBoundingClientRect().top];
  const doubts = doubtGroups();
  const rest = [unplacedGroup(), ...suggestionGroups(), tieGroup(), ...pieceGroups()].filter(Boolean);
  if (!doubts.length && !rest.length) rest.push(element("p", "hint", word("nothingFlagged")));
  const [above, below] = data.held ? [doubts, rest] : [[...doubts, ...rest], []];
  if (chooser?.isConnected) {
    for (const node of [...aside.children]) if (node !== chooser) node.remove();
    chooser.before(...above);
    chooser.after(...below);
    (isWide() ? aside : window).scrollBy(0, chooser.getBoundingClientRect().top - top);
  } else {
    aside.replaceChildren(...[...above, chooser, ...below].filter(Boolean));
  }
  byId("next").hidden = !linkedCards.length;
}

function updateCards() {
  for (const { targets, card } of linkedCards) {
    const settled = (index) => marks.has(index) || !takesMark(index, "keep", targets);
    card.classList.toggle("settled", targets.every(settled) && targets.some((index) => marks.has(index)));
  }
  for (const decision of unplaced) decision.button.setAttribute("aria-pressed", dropped.has(decision));
}

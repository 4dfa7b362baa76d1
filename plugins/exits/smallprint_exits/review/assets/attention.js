// What needs attention first: a hold, the scope, doubts, a model's suggestions and the notices.

const SHOWN_AT_FIRST = 4;

/** Each item that leads to pieces, in the order shown: { range, card }. */
let leads = [];
let leadPosition = -1;

function card(range, heading, ...lines) {
  const content = [heading && element("span", "card-title", heading), ...lines];
  if (!range) return element("div", "card", ...content);
  const position = leads.length;
  const made = button("card", () => follow(position), ...content);
  leads.push({ range, card: made });
  return made;
}

function follow(position) {
  if (!leads.length) return;
  leads[leadPosition]?.card.removeAttribute("aria-current");
  leadPosition = (position + leads.length) % leads.length;
  const { range, card } = leads[leadPosition];
  card.closest("details")?.setAttribute("open", "");
  card.setAttribute("aria-current", "true");
  card.scrollIntoView({ block: "nearest" });
  reveal(range);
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

function doubtGroups() {
  const byCode = new Map();
  for (const doubt of data.doubts) {
    if (!byCode.has(doubt.code)) byCode.set(doubt.code, []);
    byCode.get(doubt.code).push(doubt);
  }
  return [...byCode].map(([code, doubts]) => {
    // Messages are in English. Where the interface has its own words for a code, they replace it.
    const explanation = word(`explain.${code}`);
    const cards = doubts.map(({ range, message }) => {
      const said = !(explanation && range) && element("span", "message", message);
      if (!range) return card(null, null, said);
      const first = indices(range).find((index) => !pieces[index].inert && pieces[index].text) ?? range[0];
      const repeats = said && message.includes(pieces[first].text.slice(0, 40));
      return card(range, null, said, !repeats && excerpt(first));
    });
    return group(codeName("doubt", code), cards, explanation);
  });
}

function suggestionGroups() {
  if (!data.reply) return [];
  const cards = data.reply.suggestions.map((item) =>
    card(
      item.piece === null ? null : [item.piece, item.piece + 1],
      word(`suggests.${item.action}`),
      ...item.faults.map((fault) => element("span", "fault", word(`fault.${fault}`))),
      pageWords(item.piece === null ? "quote invented" : "quote", item.quote),
      item.reason && element("span", "message", item.reason),
      item.question && element("span", "question", item.question),
    ),
  );
  const unread = data.reply.unread.map((text) => card(null, null, element("span", "message", text)));
  return [group(word("suggestions"), cards, word("suggestionsHint"), 50), group(word("unread"), unread)];
}

function pieceGroups() {
  const notices = indices([0, pieces.length]).filter((index) => pieces[index].fate === "notice");
  const cardOf = (index, heading) => card([index, index + 1], heading, excerpt(index));
  const kindOf = (index) => word(`kind.${pieces[index].kind ?? "limitation"}`);
  return [
    group(word("rescued"), notices.map((index) => cardOf(index, kindOf(index)))),
    group(word("passages"), data.passages.map((index) => cardOf(index))),
  ];
}

function scopeChooser() {
  const custom = element("input");
  const choose = (xpath) => {
    chosenScope = xpath || null;
    unsaved = true;
    renderText();
    renderProgress();
  };
  const option = (xpath, range, ...lines) => {
    const radio = Object.assign(element("input"), { type: "radio", name: "scope" });
    radio.checked = xpath === chosenScope;
    radio.addEventListener("change", () => {
      custom.value = "";
      choose(xpath);
      if (range && matchMedia("(min-width: 56rem)").matches) rowOf.get(range[0])?.scrollIntoView();
    });
    return element("label", "card scope", radio, element("span", "", ...lines));
  };
  const options = data.scopes.map((scope) =>
    option(
      scope.xpath,
      scope.range,
      element("span", "card-title", `${scope.label} · ${word("characters", scope.characters)}`),
      element("code", "", scope.xpath),
      pageWords("excerpt", scope.preview),
    ),
  );
  const none = option(null, null, word(data.held ? "noScope" : "proposedScope"));
  custom.placeholder = custom.ariaLabel = word("customScope");
  custom.value = data.scopes.some((scope) => scope.xpath === chosenScope) ? "" : (chosenScope ?? "");
  custom.addEventListener("change", () => {
    choose(custom.value.trim());
    for (const each of options) each.control.checked = false;
    none.control.checked = !chosenScope;
  });
  const choices = element("div", "", ...options, none, custom);
  choices.setAttribute("role", "radiogroup");
  choices.ariaLabel = word("scope");
  const summary = element("summary", "", element("h2", "", word("scope")));
  const chooser = element("details", "scopes", summary, element("p", "hint", word("scopeHint")), choices);
  chooser.open = data.held || Boolean(chosenScope);
  return chooser;
}

function renderAttention() {
  [leads, leadPosition] = [[], -1];
  const doubts = doubtGroups();
  const scopes = data.scopes.length ? [scopeChooser()] : [];
  const rest = [...suggestionGroups(), ...pieceGroups()].filter(Boolean);
  const calm = doubts.length || rest.length ? [] : [element("p", "hint", word("calm"))];
  const ordered = data.held ? [...doubts, ...scopes, ...rest] : [...doubts, ...rest, ...calm, ...scopes];
  byId("attention").replaceChildren(...ordered);
  byId("next").hidden = !leads.length;
}

function paintLeads() {
  for (const { range, card } of leads) {
    const settled = (index) => marks.has(index) || pieces[index].fixed;
    card.classList.toggle("settled", indices(range).every(settled) && indices(range).some((i) => marks.has(i)));
  }
}

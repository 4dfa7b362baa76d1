// The choice of the scope.

/** The chooser that is in the document. Its `update` makes it show the chosen scope. */
let shownChooser = null;

/** Choosing a scope is one step to undo. */
function chooseScope(xpath) {
  const before = chosenScope;
  if (xpath !== before) undoStack.push({ pieces: [], revert: () => setScope(before) });
  setScope(xpath);
}

function setScope(xpath) {
  chosenScope = xpath;
  updateFates();
  shownChooser.update();
  renderAttention(shownChooser);
  renderText();
  renderInspector();
  renderProgress();
}

function scopeChooser() {
  if (!data.scopes.length && !chosenScope) return null;
  const [custom, warning] = [element("input"), element("p", "hint fault")];
  const update = () => {
    for (const each of options) each.querySelector("input").checked = each.xpath === chosenScope;
    custom.value = scopeIsChecked ? "" : chosenScope;
    warning.textContent = scopeWarning();
  };
  const option = (xpath, range, ...lines) => {
    const radio = Object.assign(element("input"), { type: "radio", name: "scope" });
    radio.addEventListener("change", () => {
      chooseScope(xpath);
      if (range && isWide()) rowOf.get(range[0])?.scrollIntoView();
    });
    const [stop] = previewOf(xpath).holds;
    const held = stop && element("span", "fault", word("heldBy"), codeName("doubt", stop.code));
    if (held) held.title = stop.message;
    return Object.assign(element("label", "card scope", radio, element("span", "", ...lines, held)), { xpath });
  };
  const options = data.previews.slice(1).map(({ xpath, root }) => {
    const offered = data.scopes.find((scope) => scope.xpath === xpath);
    const title = offered ? `${offered.label} · ${word("characters", offered.characters)}` : word("earlierScope");
    const lines = [element("code", "", xpath), offered && pageWords("excerpt", offered.preview)];
    return option(xpath, root, element("span", "card-title", title), ...lines);
  });
  options.push(option(null, null, word(data.previews[0].holds.length ? "noScope" : "proposedScope")));
  custom.placeholder = custom.ariaLabel = word("customScope");
  custom.addEventListener("change", () => chooseScope(custom.value.trim() || null));
  warning.id = "scope-warning";
  warning.setAttribute("role", "status");
  const choices = element("div", "", ...options, custom, warning);
  choices.setAttribute("role", "radiogroup");
  choices.ariaLabel = word("scope");
  const summary = element("summary", "", element("h2", "", word("scope")));
  const chooser = element("details", "scopes", summary, element("p", "hint", word("scopeHint")), choices);
  chooser.open = data.held || Boolean(chosenScope);
  update();
  shownChooser = Object.assign(chooser, { update });
  return chooser;
}

/** This page lacks the snapshot's tree, so of a typed XPath it can check only the syntax. */
function scopeWarning() {
  if (scopeIsChecked) return "";
  try {
    document.createExpression(chosenScope);
  } catch {
    return word("malformedScope");
  }
  return word("uncheckedScope");
}

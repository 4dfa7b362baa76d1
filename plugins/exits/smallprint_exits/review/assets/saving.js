// Saving, and the header's account of where things stand.

const currentState = () => JSON.stringify(decisionsFile(""));
/** The decisions as last saved or opened, and that save's { name, time, reviewer }. */
let savedState;
let lastSave = null;

const isUnsaved = () =>
  currentState() !== savedState || Boolean(lastSave && lastSave.reviewer !== byId("reviewer").value.trim());

/** Browsers rename a download whose name is taken, so each save has a name of its own. */
function fileName(time) {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString();
  const stamp = local.slice(0, 19).replaceAll(/[-:]/g, "").replace("T", "-");
  return `decisions-${data.sha256.slice(0, 8)}-${stamp}.json`;
}

function save() {
  // A field reports its change on losing focus, and a shortcut takes no focus from it.
  const focused = document.activeElement;
  focused.blur();
  const reviewer = byId("reviewer").value.trim();
  byId("reviewer").setAttribute("aria-invalid", !reviewer);
  if (!reviewer) {
    byId("banner").replaceChildren(word("needName"));
    byId("reviewer").focus();
    return;
  }
  const text = `${JSON.stringify(decisionsFile(reviewer), null, 2)}\n`;
  const time = Math.max(Date.now(), (lastSave?.time ?? 0) + 1000);
  lastSave = { name: fileName(time), time, reviewer };
  savedState = currentState();
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = lastSave.name;
  link.click();
  renderBanner();
  focused.focus({ preventScroll: true });
}

function renderBanner() {
  if (!lastSave) return;
  const flag = element("code", "", `--decisions ${lastSave.name}`);
  const warning = hold ? word("stillHeld") : scopeWarning();
  const parts = isUnsaved() ? [word("changed")] : [word("saved"), " ", flag, " ", warning];
  // The banner is a live region: the same words must not be announced after every mark.
  const banner = element("span", "", ...parts);
  if (banner.textContent !== byId("banner").textContent) byId("banner").replaceChildren(banner);
}

function renderProgress() {
  const count = marks.size + unplaced.length - dropped.size + (chosenScope ? 1 : 0);
  byId("save").textContent = count ? word("saveSome", count) : word("save");
  const status = hold ? word("heldBy") + codeName("doubt", hold.code) : word(scopeIsChecked ? "candidate" : "reason.unchecked");
  byId("status").textContent = status;
  byId("status").className = hold || !scopeIsChecked ? "tag kind" : "tag";
  renderBanner();
  renderFilters();
  updateCards();
}

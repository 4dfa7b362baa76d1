// Gives the document as HTML, with what `outerHTML` leaves out: open shadow roots, and the style
// rules that scripts added. Chromium's own MHTML would drop JSON-LD and hidden text.
() => {
  const rulesOf = (sheet) => Array.from(sheet.cssRules, (rule) => rule.cssText).join("\n");
  const setRules = (style, sheet) => {
    style.textContent = rulesOf(sheet).replaceAll("</", "<\\/");
  };
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) roots.push(element.shadowRoot);
      if (element.localName === "style" && element.sheet) setRules(element, element.sheet);
    }
    for (const sheet of root.adoptedStyleSheets) {
      setRules((root.body ?? root).appendChild(document.createElement("style")), sheet);
    }
  }
  const html = document.documentElement;
  const startTag = html.cloneNode().outerHTML.replace(/<\/html>$/, "");
  const doctype = document.compatMode === "BackCompat" ? "" : "<!DOCTYPE html>";
  return `${doctype}${startTag}${html.getHTML({ shadowRoots: roots.slice(1) })}</html>`;
}

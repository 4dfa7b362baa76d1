"""The cascade against Chromium's computed styles, on seeded pages that link to nothing."""

import random

import pytest

from chromium import CHROMIUM, OFFLINE
from smallprint.testing import parse

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")

SEEDS = range(80)
WINDOWS = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
TAGS = "div", "section", "span", "s", "ol"
CLASSES = {"a": ".a", "b": ".b", "c": ".c", "md:d": r".md\:d", "2xl": r".\32 xl", "价": ".价"}
CONDITIONS = (
    *("[data-x]", "[data-x=on]", '[data-x^="o"]', "[DATA-X='ON' i]", '[data-x="},;"]', "#one"),
    *(":first-child", ":last-child", ":nth-child(2n+1)", ":nth-of-type(2)", ":only-child"),
    *(":not(.a)", ":not(.b, [data-x])", ":is(.a, #one)", ":where(.b)", ":is(.c .a)", ":has(> .a)"),
    *("::before", ":after", ":visited", ":lang(en)", ":-moz-focusring", ":unheard-of"),
)
AT_RULES = (
    *(
        "@media (min-width: 600px)",
        "@media (max-width:40em)",
        "@media print",
        "@media screen,print",
    ),
    *(
        "@media (400px <= width < 1300px)",
        "@media not all and (min-width:768px)",
        "@media not print",
    ),
    *("@media only screen and (orientation:portrait)", "@media (width>calc(1000px + 20rem))"),
    *(
        "@supports (display:grid)",
        "@supports not (display:flex)",
        "@supports (-moz-appearance:none)",
    ),
    *("@layer one", "@layer two", "@layer one.inner", "@layer"),
)
VALUES = {
    "display": ("none", "none", "block", "inline", "flex", "NONE", "nothing", "var(--d)"),
    "visibility": ("hidden", "visible", "collapse", "inherit", "initial", "var(--v, visible)"),
    "text-decoration": ("line-through", "none", "underline line-through red", "var(--s)", "unset"),
    "text-decoration-line": ("line-through", "underline", "revert-layer", "revert"),
    "white-space": ("pre-wrap", "pre-line", "normal", "nowrap", "inherit"),
    "list-style-type": ("lower-alpha", "upper-roman", "none", "inherit"),
    "list-style": ("square inside", "none"),
    "--d": ("none", "block", "var(--e, inline)"),
    "--e": ("none", "initial"),
    "--v": ("hidden", "visible"),
    "--s": ("line-through", "none"),
    "background": ('"}"', "'{;display:none'", "url(a;b}.png)"),
    "all": ("unset",),
}
COMPUTED = """() => [...document.querySelectorAll('[data-n]')].map(element => {
    const style = getComputedStyle(element);
    return {
        hidden: !element.checkVisibility({visibilityProperty: true}),
        struck: style.textDecorationLine.includes('line-through'),
        spaces: style.whiteSpaceCollapse,
        marker: style.listStyleType,
        undisplayed: style.display == 'none' || style.visibility != 'visible',
    };
})"""
SPACES = {None: "collapse", "pre-wrap": "preserve", "pre-line": "preserve-breaks"}


class Writer(random.Random):
    def compound(self):
        tag = self.choice(TAGS) if self.random() < 0.25 else ""
        name = self.choice(list(CLASSES.values())) if not tag or self.random() < 0.3 else ""
        return tag + name + (self.choice(CONDITIONS) if self.random() < 0.3 else "")

    def selector(self):
        parts = [self.compound()]
        while self.random() < 0.3 and ":before" not in parts[0] and ":after" not in parts[0]:
            parts[:0] = (
                self.choice(list(CLASSES.values())),
                self.choice([" ", " ", ">", " + ", "~"]),
            )
        return "".join(parts)

    def declarations(self):
        names = self.choices(list(VALUES), k=self.randint(1, 3))
        colon, end = self.choice([":", ": ", " : ", ":/* } */"]), ["", "", "", " !important"]
        return "".join(f"{n}{colon}{self.choice(VALUES[n])}{self.choice(end)};" for n in names)

    def rule(self, depth=0):
        if depth < 2 and self.random() < 0.3:
            return f"{self.choice(AT_RULES)}{{{self.rule(depth + 1)}{self.rule(depth + 1)}}}"
        body = self.declarations()
        if self.random() < 0.2:
            nested = self.choice(["&.b", "& > .a", ".c &", ".b", "+ .a", *AT_RULES[:2]])
            body += f"{nested}{{{self.declarations()}}}{self.choice(['', self.declarations()])}"
        return f"{','.join(self.selector() for _ in range(self.choice([1, 1, 2])))}{{{body}}}\n"

    def element(self, depth=0):
        tag, classes = self.choice(TAGS), " ".join(self.sample(list(CLASSES), self.randint(0, 3)))
        style = "style='" + self.declarations().replace("'", '"') + "'"
        extra = self.choice(["", "", "", "data-x=on", "data-x", "id=one", "hidden", style])
        inside = "".join(self.element(depth + 1) for _ in range(self.randint(0, 3 - depth)))
        return f"<{tag} data-n class='{classes}' {extra}>word {inside}</{tag}>"

    def page(self):
        order = self.choice(["", "@layer two, one;"])
        sheets = (order + "".join(self.rule() for _ in range(10)) for _ in range(2))
        styles = "".join(f"<style>{sheet}</style>" for sheet in sheets)
        body = "".join(self.element() for _ in range(4))
        return f"<!doctype html><html lang=en><head>{styles}</head><body>{body}</body></html>"


@pytest.fixture(scope="module")
def tabs():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield [browser.new_page(viewport=window, offline=True) for window in WINDOWS]
        browser.close()


def test_generated_sheets_mean_what_they_mean_in_chromium(tabs):
    seen = set()
    for seed in SEEDS:
        markup = Writer(seed).page()
        script = f"markup => {{document.documentElement.innerHTML = markup; return ({COMPUTED})()}}"
        for tab in tabs if seed == SEEDS[0] else ():
            tab.set_content("<!doctype html><html lang=en>")
        page = parse(markup)
        rows = page.rows_with("data-n")
        for row, wide, phone in zip(rows, *(t.evaluate(script, markup) for t in tabs), strict=True):
            found = {
                "hidden": bool(page.hidden_atoms[page.nodes.starts[row]]),
                "spaces": SPACES[page.computed_style(row, "white-space")],
                "marker": page.computed_style(row, "list-style-type") or "disc",
            }
            if not wide["undisplayed"]:
                found["struck"] = page.appearance(row).struck
            wide["hidden"] &= phone["hidden"]
            assert found == {name: wide[name] for name in found}, (seed, page.locator(row))
            seen.update(found.items())
    assert len(seen) >= 12, "the pages should show every kind of value"

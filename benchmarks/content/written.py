"""Makes small pages in Chinese and English, of sorts that the corpus lacks.

Their layout, tags and classes are drawn at random. Furniture carries the attribute `MARK`, which
the model cannot see.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from random import Random

from benchmarks import corpus

MARK = "data-furniture"
PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
_SITES = 10  # Few, so that a phrase of ours weighs little against those of real sites.


def pages() -> Iterator[corpus.Sample]:
    for kind, write, count in _KINDS:
        for number in range(count):
            name = f"{write.__name__}-{number}"
            markup = _Writer(Random(name), "zh" if number % 2 else "en").page(write)
            url = f"https://written-{number % _SITES}.example/"
            yield corpus.Sample(corpus.WRITTEN, name, url, kind, markup.encode(), "")


class _Writer:
    def __init__(self, random: Random, language: str) -> None:
        self.random, self._phrases = random, PHRASES[language]
        self._naming, self._classes = random.choice(["plain", "plain", "hashed", "none"]), {"": ""}
        self._tags: dict[str, str] = {}

    def texts(self, key: str, fewest: int, most: int) -> list[str]:
        choices = self._phrases[key].split("|")
        chosen = self.random.sample(choices, min(self.random.randint(fewest, most), len(choices)))
        return list(map(self.numbered, chosen))

    def text(self, key: str) -> str:
        return self.texts(key, 1, 1)[0]

    def numbered(self, text: str) -> str:
        return re.sub("#", lambda _: str(self.random.randint(1, 9)), text)

    def field(self, key: str) -> Callable[[], str]:
        """Gives the same phrase each time, with other numbers."""
        phrase = self.random.choice(self._phrases[key].split("|"))
        return lambda: self.numbered(phrase)

    def box(self, name: str, *parts: str, tags: str = "div", furniture: bool = False) -> str:
        """An element that has the same tag and class wherever the page uses this name."""
        tag = self._tags.setdefault(name + tags, self.random.choice(tags.split()))
        hashed = "".join(self.random.choices("bcdfgkqvxz", k=5))
        named = self._classes.setdefault(
            name, {"plain": name, "hashed": hashed}.get(self._naming, "")
        )
        return f"<{tag} class='{named}' {MARK * furniture}>{''.join(parts)}</{tag}>"

    def maybe(self, markup: str, chance: float = 0.5) -> str:
        return markup if self.random.random() < chance else ""

    def items(self, name: str, texts: list[str], furniture: bool = False) -> str:
        lines = [self.box("", text, tags="li") for text in texts]
        return self.box(name, *lines, tags="ul", furniture=furniture)

    def links(self, key: str, fewest: int, most: int) -> list[str]:
        return [f"<a href='/x'>{text}</a>" for text in self.texts(key, fewest, most)]

    def button(self, text: str) -> str:
        return self.box("actions", self.box("btn", text, tags="a button"), furniture=True)

    def prose(self, most: int = 3) -> str:
        return "".join(f"<p>{text}</p>" for text in self.texts("prose", 1, most))

    def page(self, write: Callable[[_Writer, str], str]) -> str:
        title = self.text("name" if write is _Writer.product else "title")
        menu, foot = (self.items("menu", self.links("menu", 2, 14)) for _ in range(2))
        texts = self.texts("legal", 1, 2) + self.texts("about", 0, 5)
        legal = "".join(f"<p>{text}</p>" for text in self.random.sample(texts, len(texts)))
        trail = self.box("breadcrumb", " › ".join(self.links("menu", 2, 3)), furniture=True)
        return (
            f"<!doctype html><meta charset=utf-8><title>{title} - {self.text('user')}</title>"
            + self.maybe(self.box("header", menu, tags="header nav div", furniture=True), 0.8)
            + self.box("main", self.maybe(trail), write(self, f"<h1>{title}</h1>"), tags="main div")
            + self.box("footer", self.maybe(foot), legal, tags="footer footer div", furniture=True)
        )

    def cards(self, fewest: int, most: int) -> str:
        price, fact, action = self.field("price"), self.field("fact"), self.text("action")
        has_fact, button = self.random.random() < 0.4, self.maybe(self.button(action))
        cards = [
            self.box(
                "product-card",
                "<a href='/p'><img src='/p.jpg'></a>",
                self.box("title", name, tags="h3 h2 div p"),
                self.box("price", price(), tags="div p"),
                self.box("meta", fact()) * has_fact,
                button,
                tags="div li article",
            )
            for name in self.links("name", fewest, most)
        ]
        return self.box("grid", *cards)

    def others(self, markup: str) -> str:
        heading = self.box("heading", self.text("others"), tags="h2 h3 div")
        return self.box("related", heading, markup, tags="section div aside", furniture=True)

    def posts(self, name: str, fewest: int, most: int) -> str:
        date, ranks = (
            self.field("date"),
            [self.field("rank") for _ in range(self.random.randint(0, 3))],
        )
        reactions = self.maybe(
            self.box("tools", *self.links("reaction", 1, 3), furniture=True), 0.7
        )
        date_first, posts = self.random.random() < 0.3, []
        for _ in range(self.random.randint(fewest, most)):
            stats = [self.box("stats", rank(), furniture=True) for rank in ranks if name == "post"]
            author = self.box("author", self.box("username", self.links("user", 1, 1)[0]), *stats)
            head = [author, self.box("date", date(), tags="div p")][:: -1 if date_first else 1]
            body = self.box("content", self.prose(2))
            posts.append(self.box(name, *head, body, reactions, tags="div article li"))
        return self.box(f"{name}s", *posts)

    def questions(self) -> str:
        """A question is often a control, and its answer may be hidden or not there at all."""
        forms = ["<button>{}</button>", "<h3><button>{}</button></h3>", "<a href='#a'>{}</a>"]
        asked = self.random.choice([*forms, "<h3>{}</h3>", "<div>{}</div>"])
        answered = self.random.choice(
            ["<div>{}</div>", "<div>{}</div>", "<div hidden>{}</div>", ""]
        )
        items = [
            self.box("accordion-item", asked.format(text), answered.format(self.prose(2)))
            for text in self.texts("question", 3, 6)
        ]
        return self.box("faq", f"<h2>{self.text('questions')}</h2>", *items)

    def product(self, headline: str) -> str:
        facts = [self.box("option", text, tags="div p") for text in self.texts("fact", 1, 4)]
        buttons = map(self.button, self.texts("action", 1, 3))
        terms = self.maybe(self.items("delivery", self.texts("terms", 1, 3)), 0.7)
        price = self.box(
            "price", self.maybe(f"<s>{self.text('price')}</s> ", 0.3), self.text("price")
        )
        bodies = [self.prose(4), self.items("specs", self.texts("fact", 3, 6))]
        bodies += [self.items("returns", self.texts("terms", 1, 3)), self.posts("review", 1, 4)]
        sections = [
            self.box("section", self.box("label", heading, tags="h2 h3"), body, tags="section div")
            for heading, body in zip(self.texts("section", 1, 4), bodies, strict=False)
        ]
        sections.insert(
            self.random.choice([0, 4, 4]), self.maybe(self.others(self.cards(1, 6)), 0.7)
        )
        return self.box("product-info", headline, price, *facts, *buttons, terms) + "".join(
            sections
        )

    def collection(self, headline: str) -> str:
        filters = self.maybe(self.items("filters", self.links("filter", 2, 8), furniture=True), 0.7)
        intro, closing = (self.maybe(self.box("description", self.prose(5))) for _ in range(2))
        guide = [f"<h2>{text}</h2>{self.prose(5)}" for text in self.texts("section", 0, 4)]
        closing += self.maybe(self.box("guide", *guide))
        return headline + intro + filters + self.cards(4, 12) + closing

    def pricing(self, headline: str) -> str:
        price_first, button = self.random.random() < 0.25, self.button(self.text("action"))
        plans = []
        for name in self.texts("plan", 2, 4):
            head = [self.box("name", name, tags="h2 h3 div"), self.box("price", self.text("fee"))]
            features = self.items("features", self.texts("feature", 2, 6))
            plans.append(self.box("plan", *head[:: -1 if price_first else 1], features, button))
        note = self.maybe(f"<p>{self.text('terms')}</p>")
        closing = self.maybe(self.questions(), 0.7)
        return headline + self.maybe(self.prose(1)) + self.box("plans", *plans) + note + closing

    def thread(self, headline: str) -> str:
        similar = self.maybe(self.others(self.items("threads", self.links("title", 3, 6))))
        headline += self.maybe(self.box("question", self.prose(2)), 0.3)
        return headline + self.posts("post", 2, 14) + similar

    def business(self, headline: str) -> str:
        texts = self.texts("contact", 2, 3)
        if self.random.random() < 0.5:
            texts = [part for text in texts for part in re.split("[:：] ?(?![0-9]{2}\\b)|, ", text)]
        lines = [self.box("line", text, tags="p div") for text in texts]
        contact = self.box("contact", *lines, tags="div aside section")
        parts = [
            self.box("text", self.prose(6)),
            contact,
            self.maybe(self.questions(), 0.3),
            self.maybe(self.button(self.text("action"))),
        ]
        parts += [f"<h2>{text}</h2>{self.prose()}" for text in self.texts("section", 0, 2)]
        self.random.shuffle(parts)
        return headline + "".join(parts)

    def article(self, headline: str) -> str:
        sentences = self.texts("prose", 12, 12)
        cut = self.random.randint(2, 8) if self.random.random() < 0.45 else len(sentences)
        markup = self.story(headline, sentences[:cut])
        if cut < len(sentences):
            second = self.story(
                f"<h1>{self.text('prose')[:40].rstrip('。.')}</h1>", sentences[cut:]
            )
            name = self.random.choice(["next", "recommend", "more", "loaded"])
            if self.random.random() < 0.5:
                markup += self.button(self.text("reaction"))
            markup += self.box(name, second, furniture=True)
        markup += self.maybe(self.others(self.teasers()), 0.6)
        notes = [f"<p>{text}</p>" for text in self.texts("about", 1, 4)]
        name = self.random.choice(["disclaimer", "author-bio", "legal", "about", "newsletter"])
        return markup + self.maybe(self.box(name, *notes, furniture=True), 0.4)

    def teasers(self) -> str:
        """Links to other stories, which may have a summary or a date."""
        has_summary, has_date = (self.random.random() < 0.5 for _ in range(2))
        if not has_summary and not has_date:
            return self.items("", self.links("title", 3, 7))
        cards = [
            self.box(
                "card",
                self.box("headline", title, tags="h3 h4 div"),
                self.prose(1) * has_summary,
                self.box("meta", self.text("date")) * has_date,
                tags="div article",
            )
            for title in self.links("title", 3, 7)
        ]
        return "".join(cards)

    def story(self, headline: str, sentences: list[str]) -> str:
        """Prompts and a copy for phones stand among the paragraphs, as do short lines that stay."""
        subtitle = self.box(
            self.random.choice(["subtitle", "standfirst", "lead"]),
            sentences.pop()[:60].rstrip("。."),
            tags="div p h2",
        )
        step = self.random.randint(1, 3)
        texts = [" ".join(sentences[at : at + step]) for at in range(0, len(sentences), step)]
        parts = [f"<p>{text}</p>" for text in texts]
        for _ in range(self.random.randint(0, 2)):
            title = self.text("prose")[:50].rstrip("。.")
            parts.insert(self.random.randint(1, len(parts)), prompt(title, self.random))
        kept = [f"<h2>{self.text('section')}</h2>", f"<p>{self.text('terms')}</p>"]
        kept += [self.items("", self.texts("feature", 2, 4)), f"<p>{self.text('fact')}</p>"]
        for markup in self.random.sample(kept, self.random.randint(0, 2)):
            parts.insert(self.random.randint(0, len(parts) - 1), markup)
        parts.insert(1, self.maybe(f"<p class='small' {MARK}>{texts[0]}</p>", 0.2))
        byline = self.box("byline", f"{self.text('user')} {self.text('date')}", furniture=True)
        body = self.box("content", *parts, tags="div div article")
        return self.box("story", headline, self.maybe(subtitle), self.maybe(byline), body)


def prompt(headline: str, random: Random) -> str:
    """Furniture that sites put amid an article, such as a link to another with this headline."""
    teaser, control, invitation = (random.choice(x.split("|")) for x in PHRASES["amid"].values())
    link = f"<a href='/other'>{escape(headline)}</a>"
    forms = [
        f"<p {MARK}>{teaser} {link}</p>",
        f"<p {MARK}><strong>{teaser}</strong> {link}</p>",
        f"<h3 {MARK}>{teaser}</h3><p {MARK}>{link}</p>",
        f"<p {MARK}><a href='/do'>{control}</a></p>",
        f"<div {MARK}><p>{invitation}</p></div>",
    ]
    return random.choice(forms)


_KINDS = (
    ("product", _Writer.product, 44),
    ("collection", _Writer.collection, 44),
    ("service", _Writer.pricing, 44),
    ("forum", _Writer.thread, 44),
    ("service", _Writer.business, 44),
    ("article", _Writer.article, 300),
)

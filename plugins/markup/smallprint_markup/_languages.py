"""The language of a code block, where the page names it. It is never guessed from the code."""

from __future__ import annotations

from functools import lru_cache

from smallprint import PREFORMATTED, Line, Structure, lazy_pattern

_ATTRIBUTES = """data-language data-lang language data-code-language data-syntax-language
    data-enlighter-language""".split()
_PREFIXED_CLASS = lazy_pattern(
    r"(?:^|\s)(?:language-|(?:code-|mw-highlight-)?lang[-:]|highlight-source-|highlight-text-"
    r"|highlight-|brush:\s*|src-|sourceCode\s+(?!sourceCode)|hljs\s+(?!lang)"
    r"|(?:syntax)?highlight(?:er)?\s+(?!highlight|lang|no))"
    r"([A-Za-z][\w+#.-]{0,19})(?=[\s;]|$)"
)
_NAME = lazy_pattern(r"[a-z][a-z0-9+#._-]{0,19}")
_NO_LANGUAGE = frozenset("none default plain plaintext text auto undefined generic".split())
# These count wherever they stand. The shortest names are left out: minified classes match them.
_WELL_KNOWN = frozenset(
    """bash c# c++ clojure cpp csharp css dart diff dockerfile elixir erlang golang graphql groovy
    haskell html java javascript json jsx julia kotlin latex lean lisp lua makefile markdown matlab
    nginx objective-c ocaml perl php powershell python ruby rust scala scss shell solidity sql swift
    toml tsx typescript xml yaml yml zig zsh""".split()
)
# These count only as a label.
_LABELS = frozenset("astro c console go http ini jsonc md mdx r svelte vue".split())
_ALIASES = {
    **dict.fromkeys(("sh", "shell", "shellscript", "zsh", "console", "terminal"), "bash"),
    **dict.fromkeys(("text", "txt", "plain text", "plaintext", "纯文本"), ""),
    "js": "javascript",
    "ts": "typescript",
    "py": "python",
    "yml": "yaml",
    "golang": "go",
    "c++": "cpp",
    "c#": "csharp",
    "cs": "csharp",
    "rb": "ruby",
    "rs": "rust",
    "md": "markdown",
}
_LABEL_BLOCKS = frozenset({"div", "p", "header", "figcaption", "figure", "section"})
_COPY = lazy_pattern(
    r"copy(?: code)?|code: select all|复制(?:代码)?|代码解读|(?:code language|代码语言)[:：]"
)
_LONGEST_BAR = 24  # characters


def language_of_label(label: str) -> str | None:
    name = _COPY.sub("", label.lower()).strip()
    is_known = name in _WELL_KNOWN or name in _LABELS or (len(name) == 2 and name in _ALIASES)
    return name if is_known else None


def label_beside(tree: Structure, row: int, language: str | None) -> Line | None:
    """The line in the code's own box that only names its language or offers to copy it."""
    page, wanted = tree.page, _ALIASES.get(language or "", language or "")
    index = page.line_index(tree.starts[row])
    for line in (*page.lines[max(index - 2, 0) : index], *page.lines[index + 1 : index + 2]):
        name = _COPY.sub("", line.text[: _LONGEST_BAR + 1].lower()).strip()
        says_no_more = line.text and (not name or _ALIASES.get(name, name) == wanted)
        if says_no_more and tree.tags[line.block] in _LABEL_BLOCKS:
            box = page.enclosing(min(line.start, tree.starts[row]), max(line.end, tree.ends[row]))
            others = page.line_index(tree.ends[box]) - page.line_index(tree.starts[box]) - 2
            is_inside = tree.starts[row] <= line.start < tree.ends[row]
            if not is_inside and (others <= 2 or "lang" in tree.classes[line.block]):
                return line
    return None


def read_language(tree: Structure, row: int) -> str | None:
    page = tree.page
    inner = next(tree.outermost(row, {"code"}), row)
    for distance, node in enumerate((inner, row, *tree.ancestors(row, 6))):
        classes = page.nodes.classes[node]
        # Far above the code, `lang-en` is more likely the language of the page.
        if distance > 3 and "highlight" not in classes:
            continue
        names = [page.attribute(node, name) for name in _ATTRIBUTES]
        names += _PREFIXED_CLASS.findall(classes)
        # Confluence writes what SyntaxHighlighter takes as a class into an attribute.
        names += _PREFIXED_CLASS.findall(
            page.attribute(node, "data-syntaxhighlighter-params") or ""
        )
        names += [page.attribute(node, "lang")] if distance < 2 else []
        names += [_well_known(classes)] if distance < 3 else []
        for name in filter(None, names):
            if _NAME.fullmatch(name := name.lower()) and name not in _NO_LANGUAGE:
                return name
    return _label_above(tree, row)


@lru_cache(maxsize=256)
def _well_known(classes: str) -> str | None:
    """A class that is a language's name, or ends in one."""
    names = (token.rpartition("-")[2] for token in classes.lower().split() if token != "has-diff")
    return next((name for name in names if name in _WELL_KNOWN and name != "markdown"), None)


def _label_above(tree: Structure, row: int) -> str | None:
    """A bar above the code often names the language, beside a button that copies it."""
    page = tree.page
    index = page.line_index(page.nodes.starts[row])
    names: list[str] = []
    for line in reversed(page.lines[max(index - 3, 0) : index]):
        if len(line.text) > _LONGEST_BAR or page.nodes.tags[line.block] in PREFORMATTED:
            break
        names += filter(None, [language_of_label(line.text)])
    # Several names are tabs, and any of them may be this block's.
    return names[0] if len(names) == 1 else None

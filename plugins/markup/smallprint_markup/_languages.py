"""The language of a code block, where the page names it. It is never guessed from the code."""

from __future__ import annotations

from functools import lru_cache

from smallprint import PREFORMATTED, Structure, lazy_pattern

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
_SHORT_LABELS = frozenset({"c", "go", "js", "py", "r", "sh", "ts"})
_COPY = lazy_pattern(r"copy(?: code)?|复制(?:代码)?")
_LONGEST_BAR = 24  # characters


def language_of_label(label: str) -> str | None:
    name = _COPY.sub("", label.lower()).strip()
    return name if name in _WELL_KNOWN or name in _SHORT_LABELS else None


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
    return _label_above(tree, row) or _label_in_bar(tree, row)


@lru_cache(maxsize=256)
def _well_known(classes: str) -> str | None:
    """A class that is a language's name, or ends in one."""
    names = (token.rpartition("-")[2] for token in classes.lower().split())
    return next((name for name in names if name in _WELL_KNOWN and name != "markdown"), None)


def _label_in_bar(tree: Structure, row: int) -> str | None:
    """The first word in a `pre` around an editor."""
    nodes, prose = tree.page.nodes, tree.page.atoms.prose
    outer = next((up for up in tree.ancestors(row, 16) if nodes.tags[up] == "pre"), row)
    atoms = range(nodes.starts[outer], nodes.starts[row])[:40]
    return language_of_label(next((prose[atom] for atom in atoms if prose[atom].strip()), ""))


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

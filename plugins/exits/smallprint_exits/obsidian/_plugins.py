"""Spells page text so that Obsidian's plugins Templater and Dataview do not act on it.

Each form shows and copies the page's own characters.
"""

import re

from smallprint import lazy_pattern

# Obsidian and its plugins run a fence that bears their name (`query`, `base`, `mermaid`,
# `dataviewjs`, `run-python` and ever more), so only names known to mean highlighting are kept.
HIGHLIGHTED = frozenset(
    """abap actionscript ada apache apacheconf applescript arduino asciidoc asm assembly astro
    autohotkey awk bash basic bat batch bicep bnf c c# c++ clike clj clojure cmake cmd cobol coffee
    coffeescript conf console cpp crystal cs csharp css csv cuda cypher d dart delphi diff django
    docker dockerfile dotenv ebnf elisp elixir elm erb erlang f# fish fortran fsharp gdscript
    gherkin git glsl go golang gradle graphql groovy haml handlebars haskell hcl hlsl hs html http
    ini java javascript jinja jinja2 jq js json json5 jsonc jsx julia kotlin kt latex less liquid
    lisp llvm log lua make makefile markdown markup matlab md mdx mysql nasm nginx nim nix objc
    objective-c objectivec ocaml pascal patch perl php plsql postgresql powershell prolog
    properties proto protobuf ps1 pug puppet py pycon python python3 qml r racket rb regex rs rst
    ruby rust sas sass scala scheme scss sh shell shell-session shellscript smalltalk solidity
    sparql sql stylus svelte swift tcl terraform tex toml ts tsx twig txt typescript vb vba vbnet
    verilog vhdl vim vue wasm xaml xhtml xml xslt yaml yml zig zsh""".split()
)
_QUERY = lazy_pattern(r"\s*\$?=\s*\S")
_FIELD = lazy_pattern(r"::(?:\s|$)|[\[(][^\[\]():]{1,80}::")
_SECOND_COLON = lazy_pattern("(?<=:):")
# Markdown is still read between inline tags, so there all punctuation is an entity.
_SPECIAL_IN_SPAN = lazy_pattern(r"[!-/:-@\[-`{-~]")
# Obsidian may end a block of HTML at an empty line, and a reader of the raw file at a fence.
_SPECIAL_IN_BLOCK = lazy_pattern(r"[&<>`~]|%(?=%)|\[(?=\[)|:(?=:)|\n(?=[ \t]*(?:\n|$))")
_BEFORE_PLUS = r"(?:[-_*~\\\s]|&#(?:10|42|45|95|126);){0,200}(?:\+|&#43;)"
_DYNAMIC_COMMAND = lazy_pattern(rf"(?:&lt;|&#60;)(?=(?:%|&#37;){_BEFORE_PLUS})")


def is_query(code: str) -> bool:
    """Whether Dataview would run this code, inline or in a block of any language."""
    return bool(_QUERY.match(code))


def has_command(code: str) -> bool:
    """Whether Templater would find a command. It reads the raw file, fences and all."""
    return "<%" in code


def has_field(code: str) -> bool:
    """Whether Dataview could take a part of this inline code for a field."""
    return "::" in code and bool(_FIELD.search(code))


def without_fields(prose: str) -> str:
    """Escaped prose in which Dataview finds no `key:: value`."""
    return _SECOND_COLON.sub(r"\\:", prose) if "::" in prose else prose


def without_commands(line: str) -> str:
    """A written line in which Templater finds no command. A backslash does not hide `<%`."""
    return _divided(line.replace("\\<%", "&lt;%")) if "%" in line else line


def inert_span(code: str) -> str:
    return f"<code>{_divided(_SPECIAL_IN_SPAN.sub(_entity, code))}</code>"


def inert_block(code: str) -> str:
    """It has no `code` element, since Dataview would look for a query there."""
    # HTML drops a line break that directly follows the tag.
    lead = "\n" if code.startswith("\n") else ""
    return f"<pre>{lead}{_divided(_SPECIAL_IN_BLOCK.sub(_entity, code))}</pre>"


def _entity(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"


def _divided(markup: str) -> str:
    """Templater also runs `<%+ … %>` when it shows a note, if one text node holds all of it."""
    return _DYNAMIC_COMMAND.sub("<span>&#60;</span>", markup)

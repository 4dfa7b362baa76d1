"""The names that may follow a code fence in a note.

Obsidian and its plugins run a fence that bears their name (`query`, `base`, `mermaid`,
`dataviewjs`, `run-python` and ever more), so only names known to mean highlighting are kept.
"""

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

"""The code languages that Notion accepts, and the names that pages use for them."""

# The languages that go by one name. An underscore stands for a space.
_WITH_ONE_NAME = """
    abap abc agda ascii_art bash css dart dhall ebnf elm flow glsl idris java less livescript
    lua markup mermaid nix notion_formula php prolog r sass scala scss smalltalk swift toml vhdl
"""
_OTHER_NAMES = {
    "arduino": "ino",
    "assembly": "asm nasm masm x86asm armasm mipsasm",
    "basic": "qbasic",
    "bnf": "abnf",
    "c": "h",
    "c#": "cs csharp c-sharp",
    "c++": "cpp cc cxx hpp cplusplus cuda",
    "clojure": "clj cljs edn",
    "coffeescript": "coffee",
    "coq": "rocq",
    "diff": "patch udiff",
    "docker": "dockerfile containerfile",
    "elixir": "ex exs",
    "erlang": "erl",
    "f#": "fs fsharp",
    "fortran": "f77 f90 f95",
    "gherkin": "cucumber feature",
    "go": "golang",
    "graphql": "gql",
    "groovy": "gradle",
    "haskell": "hs",
    "hcl": "terraform tf",
    "html": "htm xhtml html5 vue svelte",
    "java/c/c++/c#": "clike",
    "javascript": "js jsx mjs cjs node nodejs ecmascript jscript",
    "json": "json5 jsonc jsonl jsonld geojson",
    "julia": "jl",
    "kotlin": "kt kts",
    "latex": "tex math",
    "lisp": "elisp emacs-lisp common-lisp",
    "llvm ir": "llvm",
    "makefile": "make mk",
    "markdown": "md mdx gfm",
    "mathematica": "wolfram wl",
    "matlab": "octave",
    "objective-c": "objc objectivec obj-c",
    "ocaml": "ml",
    "pascal": "delphi",
    "perl": "pl",
    "powershell": "ps ps1 pwsh posh",
    "protobuf": "proto",
    "purescript": "purs",
    "python": "py py3 python2 python3 pycon ipython ipython3",
    "racket": "rkt",
    "reason": "reasonml",
    "ruby": "rb",
    "rust": "rs",
    "scheme": "scm",
    "shell": "sh zsh ksh fish console shellscript shell-session shellsession sh-session terminal",
    "solidity": "sol",
    "sql": "mysql pgsql plsql postgres postgresql psql sqlite tsql",
    "typescript": "ts tsx",
    "vb.net": "vbnet",
    "verilog": "systemverilog",
    "visual basic": "vb vba vbs vbscript",
    "webassembly": "wasm wat",
    "xml": "svg xsd xsl xslt rss plist xaml",
    "yaml": "yml",
} | {name.replace("_", " "): "" for name in _WITH_ONE_NAME.split()}
_LANGUAGES = {
    name: language
    for language, others in _OTHER_NAMES.items()
    for name in (language, language.replace(" ", "-"), *others.split())
}


def notion_language(name: str | None) -> str:
    return _LANGUAGES.get((name or "").lower(), "plain text")

"""Compiles the hot modules when a wheel is built. Without a compiler the wheel is plain Python.

A module is compiled if it is a `.py` file with a `.pxd` beside it, or the node reader's `.pyx`.
`python hatch_build.py` compiles what has changed in a checkout.
"""

from __future__ import annotations

import argparse
import compileall
import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
_DIRECTIVES = {"language_level": 3, "annotation_typing": False, "auto_pickle": False}


class CompileHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if os.environ.get("SMALLPRINT_COMPILE") == "0":
            if version == "editable":
                # An earlier build's files would be imported in place of the newer sources.
                _place_beside_sources({})
            return
        self._scratch = Path(tempfile.mkdtemp())
        try:
            built = compile_modules(self._scratch)
        except Exception as error:  # each platform's toolchain fails in its own way
            self.app.display_warning(f"smallprint is not compiled, so it runs slower: {error}")
            return
        if version == "editable":
            _place_beside_sources(built)
            _compile_bytecode(_source_roots())
        else:
            build_data |= {"pure_python": False, "infer_tag": True}
            library = self._scratch / "lib"
            for file in built.values():
                build_data["force_include"][str(file)] = str(file.relative_to(library))

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if hasattr(self, "_scratch"):
            shutil.rmtree(self._scratch, ignore_errors=True)


def sources() -> dict[str, Path]:
    """Each compiled module's source, by the module's name."""
    found = {}
    for root in _source_roots():
        declared = (file.with_suffix(".py") for file in root.rglob("*.pxd"))
        for file in sorted({*root.rglob("*.pyx"), *filter(Path.exists, declared)}):
            found[".".join(file.relative_to(root).with_suffix("").parts)] = file
    return found


def compile_modules(scratch: Path) -> dict[Path, Path]:
    """Give each source's compiled file. All are built, or the failure is raised."""
    import lxml
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    headers = lxml.get_include()
    extensions = [
        Extension(name, [str(file)], include_dirs=headers, extra_compile_args=_flags())
        for name, file in sources().items()
    ]
    _check_compiler(scratch)
    extensions = cythonize(
        extensions,
        build_dir=str(scratch / "c"),
        include_path=[str(Path(lxml.__file__).parents[1]), *map(str, _source_roots())],
        compiler_directives=_DIRECTIVES,
        quiet=True,
        # Elsewhere its workers are spawned, which not every installer's process allows.
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
    )
    command = _run_compiler(Distribution({"ext_modules": extensions}), scratch)
    return {file: Path(command.get_ext_fullpath(name)) for name, file in sources().items()}


def copy_plain(folder: Path) -> None:
    """Copy the packages without their compiled files. On the path, they are the plain build."""
    shutil.rmtree(folder, ignore_errors=True)
    for root in _source_roots():
        ignored = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
        shutil.copytree(root, folder, ignore=ignored, dirs_exist_ok=True)


def _flags() -> list[str]:
    # A call of an undeclared function would otherwise build, and then fail at import.
    warnings = ["-Werror=implicit-function-declaration", "-Wno-unused", "-Wno-sign-compare"]
    return [] if sys.platform == "win32" else ["-O2", "-g0", *warnings]


def _check_compiler(scratch: Path) -> None:
    """Fail at once, and not after Cython has worked for half a minute."""
    from setuptools import Distribution, Extension

    probe = scratch / "probe.c"
    if not probe.exists():
        probe.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
    _run_compiler(Distribution({"ext_modules": [Extension("probe", [str(probe)])]}), scratch)


def _run_compiler(distribution: Any, scratch: Path) -> Any:
    command = distribution.get_command_obj("build_ext")
    command.build_lib, command.build_temp = str(scratch / "lib"), str(scratch / "objects")
    command.parallel = os.cpu_count()
    distribution.run_command("build_ext")
    return command


def _source_roots() -> list[Path]:
    return [ROOT / "core", *sorted((ROOT / "plugins").iterdir())]


def _place_beside_sources(built: dict[Path, Path]) -> None:
    suffix = sysconfig.get_config_var("EXT_SUFFIX")
    for root in _source_roots():
        for old in root.rglob(f"*{suffix}"):
            old.unlink()
    for source, file in built.items():
        shutil.copy(file, source.with_name(file.name))


def _compile_bytecode(folders: list[Path]) -> None:
    """As pip does for a wheel. Where Python may not cache bytecode, starts are twice as slow."""
    for folder in folders:
        compileall.compile_dir(folder, quiet=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Compile what has changed in this checkout.")
    parser.add_argument("--plain", type=Path, metavar="DIR", help="instead, copy the plain build")
    if plain := parser.parse_args().plain:
        copy_plain(plain)
    else:
        (cache := ROOT / "build/compiled").mkdir(parents=True, exist_ok=True)
        _place_beside_sources(compile_modules(cache))
    _compile_bytecode([plain] if plain else _source_roots())

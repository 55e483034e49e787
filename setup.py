"""Compiles the simulator's hot modules with mypyc wherever a C compiler and the Python headers work.

WRECKONER_COMPILE=0 forces pure Python. WRECKONER_COMPILE=1 forces compilation, and makes a failure an error.
An editable install is always pure Python, so no extension module is ever written to src/.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# The compiled modules, as glob patterns under src/wreckoner. Every pattern must match a module.
# mypyc erases annotations, so a module that defines a msgspec struct must not be compiled.
COMPILED_MODULES = (
    "analysis/simulation/fight_loop",
    "analysis/probability/preset_choices",
    "analysis/probability/aggregation",
    "analysis/probability/weight*",
    "analysis/sampling_context",
    "analysis/simulation/combatants",
    "analysis/simulation/dice_streams",
    "analysis/simulation/policy_loop",
    "dice/expression",
    "encounter/recording_context",
    "engine/enumeration/[a-z]*",
    "engine/point_pool",
    "engine/policy/[a-z]*",
    "engine/stats_cache",
    "engine/checks",
    "engine/context",
    "engine/table_merging",
    "engine/tables",
    "engine/timers",
    "engine/turns",
    "engine/unit",
    "engine/state",
    "engine/battle_map",
    "engine/movement",
    "engine/occupancy",
    "engine/sight",
    "engine/targeting",
    "geometry/[!_]*",
    "rules/*/*",
)
# Excluded from the above: these define msgspec structs, or never run during a simulated fight.
EXCLUDED_MODULES = (
    "rules/*/__init__",
    "rules/*/plans",
    "rules/*/workshop",
    "rules/d20/embarkation",
    "rules/d20/explosion",
    "rules/ddp/people",
    "rules/ddp/scale_input",
    "rules/swn/occupants",
    "rules/*/commands",
    "rules/*/foundry",
    "rules/*/import_vocabulary",
    "rules/*/record_sheet",
    "rules/*/refit",
    "rules/*/sheet",
    "rules/*/status",
    "rules/*/workshop",
    "rules/*/message_templates",
)

# mypyc needs the field types of msgspec structs. Other libraries' values are untyped objects in C anyway.
COMPILE_REQUIREMENTS = ["mypy>=2.5,<3", "msgspec>=0.23,<1"]
MYPY_OPTIONS = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
OPTIMIZATION_LEVEL = "1"
C_FILES_PER_BATCH = 8


class ParallelBuildExt(build_ext):
    """Compiles mypyc's shared library on every core; setuptools alone uses one core for each extension."""

    def build_extensions(self):
        library = self.extensions[0]  # the others are one small import shim for each module

        def compile_batch(index, sources):
            # One translation unit for each batch, so that the headers are parsed once for all its files.
            batch_path = Path(sources[0]).with_name(f"batch_{index}.c")
            batch_path.write_text(
                "".join(f'#include "{Path(path).resolve().as_posix()}"\n' for path in sources)
            )
            (object_path,) = self.compiler.compile(
                [str(batch_path)],
                output_dir=self.build_temp,
                include_dirs=library.include_dirs,
                # mypyc passes -Werror; -w keeps a newer compiler's warnings from failing the build.
                extra_postargs=[*library.extra_compile_args, "-w"],
            )
            return object_path

        self.parallel = os.process_cpu_count()
        batches = list(batched(library.sources, C_FILES_PER_BATCH, strict=False))
        with ThreadPoolExecutor(self.parallel) as executor:
            library.extra_objects = list(executor.map(compile_batch, range(len(batches)), batches))
        library.sources = []
        super().build_extensions()


def find_modules(patterns):
    matches = {pattern: list(Path("src/wreckoner").glob(f"{pattern}.py")) for pattern in patterns}
    if unmatched := [pattern for pattern, paths in matches.items() if not paths]:
        raise SystemExit(f"The patterns {unmatched} match no module. Update them in setup.py.")
    return {str(path) for paths in matches.values() for path in paths}


def can_build_extensions():
    """Return whether a C file that includes Python.h compiles and links."""
    with TemporaryDirectory() as directory:
        source_path = Path(directory, "probe.c")
        source_path.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
        distribution = Distribution({"ext_modules": [Extension("probe", [str(source_path)])]})
        command = distribution.get_command_obj("build_ext")
        command.build_lib = command.build_temp = directory
        try:
            distribution.run_command("build_ext")
        except (BaseError, CCompilerError, OSError) as error:
            print(f"No working C compiler with the Python headers: {error}", file=sys.stderr)
            return False
    return True


def build_wheel(*, compiled):
    """Build in a new directory, so that no file from an earlier build can enter the wheel."""
    Path("build").mkdir(exist_ok=True)
    with TemporaryDirectory(dir="build") as absolute_directory:
        build_directory = os.path.relpath(absolute_directory)  # setuptools rejects absolute source paths
        extensions = []
        if compiled:
            from mypyc.build import mypycify

            sources = sorted(find_modules(COMPILED_MODULES) - find_modules(EXCLUDED_MODULES))
            extensions = mypycify(
                [*MYPY_OPTIONS, f"--cache-dir={os.devnull}", *sources],
                group_name="wreckoner",
                multi_file=True,
                opt_level=OPTIMIZATION_LEVEL,
                debug_level="0",
                target_dir=build_directory,
            )
        setup(
            ext_modules=extensions,
            cmdclass={"build_ext": ParallelBuildExt},
            options={"build": {"build_base": build_directory}},
        )


def main():
    setting = os.environ.get("WRECKONER_COMPILE", "")
    if setting not in ("", "0", "1"):
        raise SystemExit(
            f"WRECKONER_COMPILE is {setting!r}. Set it to 0 (pure Python) or 1 (compiled), or unset it."
        )
    is_required = setting == "1"
    if is_required and "editable_wheel" in sys.argv:
        raise SystemExit(
            "An editable install cannot be compiled. Unset WRECKONER_COMPILE, or omit --editable."
        )
    should_compile = setting != "0" and can_build_extensions()
    if is_required and not should_compile:
        raise SystemExit(
            "WRECKONER_COMPILE=1 needs a C compiler and the Python headers. Install them, or unset it."
        )

    if "bdist_wheel" not in sys.argv:  # build requirements, metadata, an sdist or an editable install
        setup(setup_requires=COMPILE_REQUIREMENTS if should_compile else [])
        return
    try:
        build_wheel(compiled=should_compile)
    except (Exception, SystemExit) as error:  # mypyc and setuptools report failures with SystemExit
        if is_required or not should_compile:
            raise
        print(f"Compilation failed ({error!r}). Building pure Python instead.", file=sys.stderr)
        build_wheel(compiled=False)


main()

"""Installs packages from conda-forge where there is no conda, with py-rattler.

The arguments mean what they do to `conda create`.
"""

import argparse
import asyncio

import rattler  # type: ignore[import-not-found]


async def create(prefix: str, specs: list[str], with_dependencies: bool) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    if not with_dependencies:
        names = {spec.partition("=")[0] for spec in specs}
        records = [record for record in records if record.name.normalized in names]
    await rattler.install(records, prefix, show_progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-p", "--prefix", required=True)
    parser.add_argument("--no-deps", action="store_true")
    parser.add_argument("specs", nargs="+")
    arguments = parser.parse_args()
    asyncio.run(create(arguments.prefix, arguments.specs, not arguments.no_deps))


if __name__ == "__main__":
    main()

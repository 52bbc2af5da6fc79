"""The pinned requirements, the wheel, and the set-up script."""

import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
WANTED = {
    "requirements.txt": PROJECT["project"]["dependencies"],
    "requirements-dev.txt": PROJECT["dependency-groups"]["dev"],
}


def pins(name):
    lines = (ROOT / name).read_text(encoding="utf-8").splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


def versions_here(name):
    return {
        canonicalize_name(pin.name): next(iter(pin.specifier)).version
        for pin in pins(name)
        if not pin.marker or pin.marker.evaluate()
    }


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("name", WANTED)
def test_every_requirement_is_pinned_and_agrees_with_the_project(name):
    assert "://" not in (ROOT / name).read_text(encoding="utf-8")
    assert all([part.operator for part in pin.specifier] == ["=="] for pin in pins(name))
    versions = versions_here(name)
    for wanted in map(Requirement, WANTED[name]):
        version = versions.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{wanted} is not in {name}: use ./run pin"


def test_the_developer_tools_keep_the_apps_versions():
    app, tools = versions_here("requirements.txt"), versions_here("requirements-dev.txt")
    assert app | tools == tools | app


def test_nothing_is_pinned_that_the_project_does_not_need():
    needed, waiting = set(), [Requirement(line) for line in WANTED["requirements.txt"]]
    while waiting:
        package = waiting.pop()
        needed.add(canonicalize_name(package.name))
        for child in map(Requirement, metadata.requires(package.name) or []):
            if not child.marker or any(child.marker.evaluate({"extra": e}) for e in ["", *package.extras]):
                waiting += [child] if child.extras or canonicalize_name(child.name) not in needed else []
    assert needed == set(versions_here("requirements.txt"))


def test_what_is_imported_is_declared_and_nothing_else_is():
    sources = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("reflection/**/*.py")]
    statement = re.compile(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?(?: +#.*)?$|from (\w+)[\w.]* import )", re.M)
    modules = {a or b for path in sources for a, b in statement.findall(path.read_text(encoding="utf-8"))}
    extras = (line for lines in PROJECT["project"]["optional-dependencies"].values() for line in lines)
    declared = {canonicalize_name(Requirement(line).name) for line in (*WANTED["requirements.txt"], *extras)}
    owners = metadata.packages_distributions()
    needed = {
        module: set(map(canonicalize_name, [module, *owners[module]]))
        for module in modules - {"reflection", *sys.stdlib_module_names}
    }
    assert [module for module, packages in needed.items() if not packages & declared] == []
    imported_by_others = {"authlib", "fqdn", "isoduration", "rfc3339-validator", "rfc3986-validator"}
    assert declared.difference(*needed.values()) == imported_by_others


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source archive, so that both are known to be whole."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_app_and_every_package_file(wheel):
    def files(pattern):
        found = [path for path in ROOT.glob(pattern) if path.is_file() and "__pycache__" not in path.parts]
        return [path.relative_to(ROOT).as_posix() for path in found]

    app = ["app.py", ".streamlit/config.toml", *files("pages/**/*")]
    expected = {*files("reflection/**/*"), *(f"reflection/_app/{name}" for name in app)}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("reflection/")} == expected


def test_the_installed_command_works_from_another_folder(wheel, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    place = tmp_path / "environment"
    venv.create(place, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": place, "platbase": place})
    python = shutil.which("python", path=paths["scripts"])
    run(sys.executable, "-m", "uv", "pip", "install", "--no-deps", "--no-cache", "--python", python, wheel)
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")

    assert "ask" in run(shutil.which("reflection", path=paths["scripts"]), "--help", cwd=tmp_path)
    origin = run(python, "-c", "import reflection; print(reflection.__file__)", cwd=tmp_path)
    assert Path(origin.strip()).resolve().is_relative_to(place.resolve())


@pytest.mark.skipif(os.name == "nt", reason="./run is for Linux and macOS")
def test_run_says_so_when_there_is_no_recent_python(tmp_path):
    script = shutil.copy(ROOT / "run", tmp_path)
    done = subprocess.run([script], env={**os.environ, "PYTHON": "false"}, capture_output=True, text=True)
    assert done.returncode == 1 and "needs Python 3.11 or newer" in done.stderr
    assert not (tmp_path / ".venv").exists()

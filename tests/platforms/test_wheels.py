"""Installing needs no compiler: every dependency of the dealer and of its tests has a wheel for every common system."""

import subprocess

import pytest

SYSTEMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
]


def resolve(root, system, python, *flags):
    command = ["uv", "pip", "compile", "pyproject.toml", "--quiet", "--no-header", "--no-annotate", *flags]
    command += ["--extra", "test", "--python-platform", system, "--python-version", python]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("python", ["3.11", "3.15"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_versions_that_an_installer_picks_all_have_wheels(pytestconfig, system, python):
    """Alone, `--only-binary` could pass by going back to old versions, which a plain install would not pick."""
    with_wheels = resolve(pytestconfig.rootpath, system, python, "--only-binary", ":all:")
    assert with_wheels and with_wheels == resolve(pytestconfig.rootpath, system, python)

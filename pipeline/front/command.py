"""The `roleprobe` command. A stage is handed to Luigi, with any of Luigi's own flags."""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from luigi.cmdline import luigi_run

import pipeline
from pipeline.front.stages import FLAGS, prepare_command
from pipeline.study.file import BUILT_IN
from semlink.io.errors import InputError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"roleprobe {version('roleprobe')}")
        raise typer.Exit


@app.callback(epilog=f"Built-in studies, for --study: {', '.join(BUILT_IN)}. Start with: roleprobe BuildAll")
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    """Does what a language model seems to know depend on how the data were labelled?"""


def _run_stage(
    context: typer.Context,
    study: Annotated[str | None, typer.Option(help=FLAGS["study"], metavar="NAME|FILE")] = None,
    data: Annotated[str | None, typer.Option(help=FLAGS["data"], metavar="DIR")] = None,
    workspace: Annotated[str | None, typer.Option(help=FLAGS["workspace"], metavar="DIR")] = None,
    device: Annotated[str | None, typer.Option(help=FLAGS["device"], metavar="NAME")] = None,
    workers: Annotated[int | None, typer.Option(help="how many jobs run at once (default: 1)", min=1)] = None,
    force: Annotated[bool, typer.Option("--force", help=FLAGS["force"])] = False,
) -> None:
    values = {"study": study, "data": data, "workspace": workspace, "device": device, "workers": workers}
    flags = [f"--{name}={value}" for name, value in values.items() if value is not None]
    words = [str(context.info_name), *flags, *["--force"] * force, *context.args]
    if context.args and not context.args[0].startswith("-"):
        raise InputError(f"{context.args[0]!r} follows no flag", "A study is named with --study.")
    prepare_command(words)
    luigi_run(words)


for _stage in pipeline.__all__:
    app.command(
        _stage,
        help=getattr(pipeline, _stage).__doc__,
        epilog="Luigi's own flags, such as --scheduler-host, work too.",
        context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    )(_run_stage)


@app.command()
def init(
    files: Annotated[list[Path], typer.Argument(help="your datasets or corpus files")],
    study: Annotated[Path, typer.Option(help="the study file to write", metavar="FILE")] = Path("study.toml"),
) -> None:
    """Write a commented study file for your files."""
    from pipeline.front.init import write_study

    path = write_study(files, study)
    print(f"Wrote {path}. Read it, then run: roleprobe BuildAll --study {path}")


def main() -> None:
    try:
        app(prog_name="roleprobe")
    except InputError as error:
        sys.exit(f"ERROR: {error}")

"""The bare command, which opens the window."""

from dataclasses import replace
from typing import Any

import click
import platformdirs

from visualizer.cli import game, options, probe_options, scene_options
from visualizer.cli.options import option, pair_of
from visualizer.cli.output import Result, abandon_standard_output, show, tell, warn
from visualizer.cli.registry import COMMANDS
from visualizer.core.errors import InputError, blame, ignored
from visualizer.core.files import make_folder
from visualizer.core.samples import default_sample
from visualizer.hunts.function.course import course
from visualizer.hunts.game.choices import is_game_file
from visualizer.platformer.levels.choices import GAME_FIELDS
from visualizer.platformer.scenes.scene import with_rules
from visualizer.workspace.settings import ProbeSettings

_EXAMPLES = {
    "Probe an image in the window": "terrain.png",
    "Tune the search for it": "tune terrain.png --max-tests 30",
    "Find the bugs in a pygame game": "hunt main.py",
    "Or in one function": "hunt --move collide.lua:move",
    "Make a figure": "probe terrain.png --at 240,160 --snap --figure normal.gif",
}


class _LeadingWithCommands(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("For example"):
            for job, words in _EXAMPLES.items():
                formatter.write(f"  {job}:\n      {ctx.info_name} {words}\n")
        with formatter.section("Commands, which need no display (each has its own --help)"):
            formatter.write_dl(list(COMMANDS.items()))
        with formatter.section("Options of the window"):
            records = (option.get_help_record(ctx) for option in self.get_params(ctx))
            formatter.write_dl([record for record in records if record])


@click.command(cls=_LeadingWithCommands)
@click.argument("file", required=False)
@option("--at", pair_of(), "Begin with a probe at this point.")
@probe_options.placement
@probe_options.method
@options.mask_options
@game.flags
@scene_options.move
@scene_options.rules
@click.option("--lesson", metavar="NAME", help="Open a bundled lesson, by its name or number.")
@click.option("--page", type=int, metavar="N", help="Open a lesson at this page.")
@click.option("--shots", metavar="DIR", help="Where F12 saves (default: your pictures folder).")
@options.json_option
@click.version_option(package_name="collision-visualizer", prog_name="collision-visualizer")
def command(
    file: str | None,
    lesson: str | None,
    page: int | None,
    shots: str | None,
    as_json: bool,
    **flags: Any,
) -> int:
    """A visual debugger for 2D collision. Opens the window on FILE, or on a sample."""
    # Imported here, so that --help and --version are quick and load no GL.
    from visualizer.tutorials.guide import Guide
    from visualizer.tutorials.lessons import bundled_path
    from visualizer.window.hooks import Hooks
    from visualizer.window.launch import NoWindowError, open_window
    from visualizer.workspace.preferences import Preferences, PreferencesFile
    from visualizer.workspace.workspace import Workspace

    if lesson is not None:
        if file is not None:
            raise click.UsageError("Give a FILE or --lesson, not both.")
        with blame("--lesson"):
            file = str(bundled_path(lesson))
    reading, stored = options.reading(flags), PreferencesFile()
    if file and is_game_file(file):
        reading = replace(reading, game=tuple((name, flags.get(name)) for name in GAME_FIELDS))
    else:
        game.warn_of_idle(flags, file or "a sample")
    workspace = Workspace(stored.load())
    if stored.complaint:
        workspace.notices.post(stored.complaint, is_error=True)
    workspace.preferences.search = probe_options.search(flags, workspace.preferences.search)
    guide = Guide(workspace)
    if reading.move:
        with blame("--move"):
            workspace.code.use_move(reading.move)
    if file is None and reading.move:
        file = "the course"
        workspace.show_new_scene(with_rules(course(), None, dict(reading.overrides)))
    else:
        file = str(default_sample()) if file is None else file
        guide.open(file, reading, 1 if page is None else page)
    if page is not None and not guide.lesson:
        warn(ignored("--page", file))
    is_scripted = guide.storyboard or guide.lesson
    options.warn_of_idle(
        replace(reading, move=None) if is_scripted else reading,
        "" if is_scripted else workspace.mode.subject,
        file,
    )
    if function := probe_options.function_of(flags):
        workspace.code.use_function(*function)
    probe, asked = workspace.probe, options.given(ProbeSettings, flags)
    probe.settings = replace(probe.settings, incoming=asked.incoming or probe.settings.incoming)
    probe.first_previous_deg = asked.previous
    if asked.at and workspace.mode.name == probe.name:
        probe.place(asked.at, asked.snap)
    elif asked.at:
        warn(ignored("--at", file))
    elif asked.snap:
        warn(ignored("--snap", "a window opened with no --at"))

    folder = platformdirs.user_pictures_path() / "collision-visualizer"
    if shots is not None:
        folder = make_folder(shots)

    def save_preferences(preferences: Preferences) -> None:
        try:
            stored.save(preferences)
        except InputError as error:
            warn(f"the settings were not saved. {error}")

    def print_probe(probe: Result) -> None:
        try:
            show(probe, as_json, flush=True)
        except OSError as error:
            abandon_standard_output()
            warn(f"probes are not printed, as standard output cannot be written ({error.strerror})")

    hooks = Hooks(
        folder,
        print_probe,
        tell,
        save_preferences,
        stored.path.parent / "unsaved",
        shots is not None,
    )
    try:
        app = open_window(guide, hooks)
    except NoWindowError as error:
        raise InputError(
            f"{error}. These commands work without one: {', '.join(COMMANDS)}."
        ) from None
    return app.run()

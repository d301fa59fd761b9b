"""The bare command, which opens the window."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click
import platformdirs
from click.core import ParameterSource

from visualizer.cli import game, options, probe_options, scene_options
from visualizer.cli.options import option, pair_of, text_option
from visualizer.cli.output import Result, abandon_standard_output, show, tell, warn
from visualizer.cli.registry import COMMANDS
from visualizer.core.errors import InputError, blame, ignored
from visualizer.core.files import make_folder
from visualizer.core.processes import importing
from visualizer.core.samples import default_sample
from visualizer.core.settings import Fields
from visualizer.hunts.function.course import course
from visualizer.hunts.game.choices import is_game_file
from visualizer.platformer.levels.choices import GAME_FIELDS
from visualizer.platformer.scenes.scene import with_rules
from visualizer.workspace.preferences import Preferences, PreferencesFile
from visualizer.workspace.settings import ProbeSettings

if TYPE_CHECKING:
    from visualizer.tutorials.guide import Guide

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
@text_option("--lesson", "NAME", "Open a bundled lesson, by its name or number.")
@text_option("--page", "N", "Open a lesson at this page.", type=int)
@text_option("--shots", "DIR", "Where F12 saves (default: your pictures folder).")
@options.json_option
@click.version_option(package_name="collision-visualizer", prog_name="collision-visualizer")
def command(file: str | None, lesson: str | None, shots: str | None, **flags: Any) -> int:
    """A visual debugger for 2D collision. Opens the window on FILE, or where it was left."""
    # Imported here, so that --help and --version are quick and load no GL.
    with importing():
        from visualizer.tutorials.guide import Guide
        from visualizer.tutorials.lessons import bundled_path
        from visualizer.window.hooks import Hooks
        from visualizer.window.launch import NoWindowError, open_window
        from visualizer.workspace.workspace import Workspace

    if lesson is not None:
        if file is not None:
            raise click.UsageError("Give a FILE or --lesson, not both.")
        with blame("--lesson"):
            file = str(bundled_path(lesson))
    stored = PreferencesFile()
    guide = Guide(workspace := Workspace(stored.load()))
    workspace.session.games_folder = stored.path.parent / "games"
    workspace.memory.store.folder = stored.path.parent / "images"
    if stored.complaint:
        workspace.notices.post(stored.complaint, is_error=True)
    sources = map(click.get_current_context().get_parameter_source, flags)
    is_bare = file is None and ParameterSource.COMMANDLINE not in sources
    if not (is_bare and _resume(guide)):
        _begin_probing(guide, _open(guide, file, flags), flags)
    pictures = platformdirs.user_pictures_path() / "collision-visualizer"
    folder = pictures if shots is None else make_folder(shots)
    told = partial(_print_probe, flags["as_json"]), tell, partial(_save_preferences, stored)
    try:
        app = open_window(guide, Hooks(folder, *told, stored.path.parent / "unsaved", bool(shots)))
    except NoWindowError as error:
        commands = ", ".join(COMMANDS)
        raise InputError(f"{error}. These commands work without one: {commands}.") from None
    return app.run()


def _resume(guide: Guide) -> bool:
    """Opens what the last window showed, if it still can."""
    workspace, preferences = guide.workspace, guide.workspace.preferences
    for file in filter(None, dict.fromkeys((preferences.last_image, preferences.last_file))):
        try:
            guide.open(file)
        except InputError as error:
            workspace.notices.post(f"What was open last time cannot be opened. {error}")
    if hunter := workspace.trace.hunter:
        hunter.wants_a_picture = False  # A game runs only when its owner opens it.
    mode = workspace.modes.get(preferences.last_tool)
    if mode and mode is not workspace.mode and mode.subject == workspace.mode.subject:
        workspace.switch_to(mode)
    return bool(workspace.watches)


def _open(guide: Guide, file: str | None, flags: Fields) -> str:
    """Returns its name, for messages."""
    workspace, reading, page = guide.workspace, options.reading(flags), flags["page"]
    if file and is_game_file(file):
        reading = replace(reading, game=tuple((name, flags.get(name)) for name in GAME_FIELDS))
    else:
        game.warn_of_idle(flags, file or "a sample")
    workspace.preferences.search = asked = probe_options.search(flags, workspace.preferences.search)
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
    if guide.storyboard or guide.lesson:
        options.warn_of_idle(replace(reading, move=None), "", file)
    else:
        options.warn_of_idle(reading, workspace.mode.subject, file)
        # They outrank what the image has brought back.
        typed = {name: to for name, to in vars(asked).items() if flags[name] is not None}
        if replace(workspace.preferences.search, **typed) != workspace.preferences.search:
            workspace.change_search(**typed)
    return file


def _begin_probing(guide: Guide, file: str, flags: Fields) -> None:
    if function := probe_options.function_of(flags):
        guide.workspace.code.use_function(*function)
    probe, asked = guide.workspace.probe, options.given(ProbeSettings, flags)
    probe.settings = replace(probe.settings, incoming=asked.incoming or probe.settings.incoming)
    probe.first_previous_deg = asked.previous
    if asked.at and guide.workspace.mode.name == probe.name:
        probe.place(asked.at, asked.snap)
    elif asked.at:
        warn(ignored("--at", file))
    elif asked.snap:
        warn(ignored("--snap", "a window opened with no --at"))


def _save_preferences(stored: PreferencesFile, preferences: Preferences) -> None:
    try:
        stored.save(preferences)
    except InputError as error:
        warn(f"the settings were not saved. {error}")


def _print_probe(as_json: bool, probe: Result) -> None:
    try:
        show(probe, as_json, flush=True)
    except OSError as error:
        abandon_standard_output()
        warn(f"probes are not printed, as standard output cannot be written ({error.strerror})")

"""What the user may say of a game, and how we ask for it when we cannot tell."""

import re
from dataclasses import dataclass

from visualizer.core.errors import InputError
from visualizer.core.text import count, first_few
from visualizer.guests.game_protocol import Census

_LIKE_SOLIDS = re.compile(r"wall|platform|solid|tile|block|obstacle|terrain|colli", re.IGNORECASE)


@dataclass(frozen=True)
class GameChoices:
    """What the user has said, in place of what we would work out."""

    player: str = ""
    solids: str = ""
    keys: tuple[str, ...] = ()
    frames: int = 0
    is_thorough: bool = False
    """Whether to examine each example of a symptom, as a known cause may hide a new one."""


class UndecidedError(InputError):
    """The player or the solids could not be told, and the user must say."""

    def __init__(self, message: str, census: Census, player: str) -> None:
        super().__init__(message)
        self.census, self.player = census, player


def no_player(census: Census, steered: str, choices: GameChoices) -> UndecidedError:
    if choices.player:
        return UndecidedError(
            f"no key that we tried moves {choices.player} sideways. Name its keys with "
            "--keys, as in --keys left,right,space.",
            census,
            "",
        )
    if steered:
        return UndecidedError(
            f"the keys move {steered}, but we could not tell the player's size. Give its box in "
            f'pixels with --player, as in --player "({steered}, 24, 32)".',
            census,
            "",
        )
    likely = first_few(sorted(census.singles, key=lambda name: census.singles[name].is_member), 6)
    seen = f" The game has these boxes: {likely}." if likely else ""
    return UndecidedError(
        "we could not tell which is the player, as no key that we tried moves a box "
        f"sideways.{seen} "
        "Say it with --player, as in --player '(x, y, 24, 32)', and its keys with --keys.",
        census,
        "",
    )


def no_solids(census: Census, player: str, choices: GameChoices, has_masks: bool) -> UndecidedError:
    if choices.solids:
        return UndecidedError(
            f"{player} never came near any of {choices.solids}, so nothing could be judged.",
            census,
            player,
        )
    groups = [
        f"{name} ({count(len(boxes), 'box', 'boxes')})" for name, boxes in census.groups.items()
    ]
    likely = first_few([*(f"{name} (a grid)" for name in census.grids), *groups], 6)
    return UndecidedError(
        f"the player is {player}, but we could not tell what is solid, as no box was seen to "
        "stop it."
        + f" The likely places are: {likely}." * bool(likely)
        + f' Say it with --solids, as in --solids "{likeliest_solids(census)}".'
        + " A level that is one large mask cannot be judged." * has_masks,
        census,
        player,
    )


def likeliest_solids(census: Census) -> str:
    grids = [each for each in census.grids.values() if each]
    named = [each for each in census.groups.items() if _LIKE_SOLIDS.search(each[0])]
    guesses = [*(named or census.groups.items()), *grids]
    return max(guesses, key=lambda each: len(each[1]), default=("[(0, 400, 640, 32)]", []))[0]

"""What the user may say of a game, and how we ask for it when we cannot tell."""

import re
from dataclasses import dataclass

from visualizer.core.errors import InputError
from visualizer.core.text import count, first_few
from visualizer.guests.game_protocol import Inventory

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

    def __init__(self, message: str, inventory: Inventory, player: str) -> None:
        super().__init__(message)
        self.inventory, self.player = inventory, player


def no_player(inventory: Inventory, steered: str, choices: GameChoices) -> UndecidedError:
    if choices.player:
        return UndecidedError(
            f"no key that we tried moves {choices.player} sideways. Name its keys with "
            "--keys, as in --keys left,right,space.",
            inventory,
            "",
        )
    if steered:
        return UndecidedError(
            f"the keys move {steered}, but we could not tell the player's size. Give its box in "
            f'pixels with --player, as in --player "({steered}, 24, 32)".',
            inventory,
            "",
        )
    likely = first_few(
        sorted(inventory.singles, key=lambda name: inventory.singles[name].is_member), 6
    )
    seen = f" The game has these boxes: {likely}." if likely else ""
    return UndecidedError(
        "we could not tell which is the player, as no key that we tried moves a box "
        f"sideways.{seen} "
        "Say it with --player, as in --player '(x, y, 24, 32)', and its keys with --keys.",
        inventory,
        "",
    )


def no_solids(
    inventory: Inventory, player: str, choices: GameChoices, has_masks: bool
) -> UndecidedError:
    if choices.solids:
        return UndecidedError(
            f"{player} never came near any of {choices.solids}, so nothing could be judged.",
            inventory,
            player,
        )
    groups = [
        f"{name} ({count(len(boxes), 'box', 'boxes')})" for name, boxes in inventory.groups.items()
    ]
    likely = first_few([*(f"{name} (a grid)" for name in inventory.grids), *groups], 6)
    return UndecidedError(
        f"the player is {player}, but we could not tell what is solid, as no box was seen to "
        "stop it."
        + f" The likely places are: {likely}." * bool(likely)
        + f' Say it with --solids, as in --solids "{likeliest_solids(inventory)}".'
        + " A level that is one large mask cannot be judged." * has_masks,
        inventory,
        player,
    )


def likeliest_solids(inventory: Inventory) -> str:
    grids = [each for each in inventory.grids.values() if each]
    named = [each for each in inventory.groups.items() if _LIKE_SOLIDS.search(each[0])]
    guesses = [*(named or inventory.groups.items()), *grids]
    return max(guesses, key=lambda each: len(each[1]), default=("[(0, 400, 640, 32)]", []))[0]

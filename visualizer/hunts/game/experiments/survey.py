"""Finding all that is solid in a game, and how each kind of it holds the player.

What has a box is tried where it stands. What has none, such as a grid or a mask, is found from a
place where the player was stopped: take it away, see the player go on, and bisect to the member.
"""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from visualizer.core.geometry import Box
from visualizer.hunts.game.experiments.lab import PROBE_FRAMES, Lab
from visualizer.hunts.game.experiments.layouts import MemberContact, best_layout, measured
from visualizer.hunts.game.experiments.player import PlayerBox, hitbox_among
from visualizer.hunts.game.experiments.sources import (
    WHATEVER_IS_DRAWN,
    WHATEVER_IS_TESTED,
    Candidates,
)
from visualizer.hunts.game.experiments.stops import (
    Stop,
    can_be_placed,
    contact_at,
    frees,
    is_at_a_face,
    lattice_of,
    solids_at,
    wander,
)
from visualizer.hunts.game.experiments.trials import Trials
from visualizer.hunts.game.frames import Thing
from visualizer.hunts.game.kinds import Conduct, Kinds
from visualizer.hunts.game.tolerances import BLINK_SHARE, PIXEL, reach_of
from visualizer.referee.solids import SIDES, Side
from visualizer.usercode.game.protocol import (
    IDLE,
    GameState,
    Route,
    SolidKind,
    SolidSource,
    TakeAway,
    holding,
)

_MOST_MEMBERS, _MOST_KINDS, _STOPS_A_SIDE, _FEWEST_TILES = 20_000, 48, 3, 4
_MOST_EXPERIMENTS = 1200
"""In one look at a game. The likeliest things come first."""
_SPARE_LINES, _FEWEST_SPARE = 1_000_000, 12
"""Once solids are known, a slow game has fewer experiments for what it was not seen to test."""
_SPIED_FRAMES = 3
_PROP = Conduct("prop")


def _all_hug(body: Box, things: Sequence[Thing]) -> bool:
    return all(body.grown(reach_of(body) / 2).overlap(t.box) == t.box for t in things)


class Survey:
    def __init__(
        self,
        lab: Lab,
        opening: Route,
        boxes: Sequence[PlayerBox],
        told: str,
        is_a_bat: bool = False,
    ) -> None:
        self.lab, self.kinds, self._opening, self._told = lab, Kinds(), opening, told
        self.props: dict[SolidKind, list[Thing]] = {}
        """What was tried, and is in no source of solids."""
        self.unmet: dict[SolidKind, list[Thing]] = {}
        """What the game tests the player against, but that it could not be brought to."""
        self.untried: list[str] = []
        """The holders that there were no experiments left for."""
        self._tried: set[SolidSource] = set()
        self._contacts: dict[str, list[MemberContact]] = {}
        """That each holder's layout rests on, so that a few odd stops cannot undo it later."""
        self.lines_a_frame = sum(lab.run(opening, (IDLE,), covered=1).covered.values())
        """Of the game's own code, which tells how slow it is without a clock."""
        self._wandered_with, (stops, places) = lab.watched, wander(lab, opening)
        self.kinds.lattice = lab.lattice = lattice_of(places, lab.controls.is_top_down)
        if not can_be_placed(lab, opening, places):
            boxes = [box.unplaceable() for box in boxes]
        self._choose_the_hitbox(boxes, stops, [box.width * box.height for box in places])
        self._is_a_bat = is_a_bat
        """Most of what such a game holds is for the ball, and far from the player's line."""
        self.look_at(opening, stops)
        if not (self.kinds.solid or is_a_bat) and lab.experiments < self._until:
            self._look_at_the_picture()

    def _choose_the_hitbox(
        self, boxes: Sequence[PlayerBox], stops: Sequence[Stop], areas: Sequence[float]
    ) -> None:
        firsts = {stop.side: stop for stop in stops[::-1]}.values()
        pressed = ((stop.route, stop.pressing[:_SPIED_FRAMES]) for stop in firsts)
        tests = [self.lab.run(*each, spied=_SPIED_FRAMES).tests for each in pressed]
        self._tests = [test for each in tests for test in each]
        met = zip(firsts, tests, strict=True)
        self._tested_at = {
            box: stop for stop, each in met for t in each for box in (t.one, t.other)
        }
        hits = [[*filter(stop.is_shown_by, each)] for stop, each in zip(firsts, tests, strict=True)]
        self._player = hitbox_among(boxes, hits)
        if not self._player.tests and min(areas, default=0) < BLINK_SHARE * max(areas, default=0):
            self._player = self._player.as_its_feet()
        pairs = (pair for t in self._tests for pair in ((t.one, t.other), (t.other, t.one)))
        self._tested_against = {other for own, other in pairs if own.size == self._player.size}
        self.lab.watched = replace(self._player.watched, mask="")

    def look_at(self, start: Route, stops: Sequence[Stop]) -> None:
        """At all that the game holds at the end of a route, and at what causes these stops."""
        lab, first = self.lab, [self._told] if self._told else []
        spare = max(_SPARE_LINES // (self.lines_a_frame + 1), _FEWEST_SPARE)
        most = min(2 * spare, _MOST_EXPERIMENTS) if self.kinds.solid else _MOST_EXPERIMENTS
        self._start, self._until = start, lab.experiments + most
        scans = (lab.scan(start, (IDLE,) * n, first, _MOST_MEMBERS) for n in (0, PROBE_FRAMES))
        state, later = (reply.state or GameState() for reply in scans)
        drawn = {box for box, _ in lab.run(start, (IDLE,), spied=1).drawn}
        self._candidates = Candidates(state, later, self._tests, drawn, self._told)
        sized = list(self._candidates.with_boxes())
        listed = [source for source in sized if source.removal == "remove"]
        if self._is_a_bat:
            self._try_all(sized if self._tested_against else (), only_tested=True)
            self._settle()
            return
        self._try_all(listed, only_tested=True)
        stops = self._explain(stops)
        if self.kinds.solid:
            self._until = min(self._until, lab.experiments + spare)
        # A wall that was not yet known may have kept the player from what lies before it.
        self._tried -= {s for s in listed if any(kind.holder == s.holder for kind in self.unmet)}
        self._try_all(listed)
        # This is slow, and is for what no list was found for: a lone wall, or one made afresh.
        is_sure = bool(self.kinds.solid and self._player.tests)
        self._try_all([replace(source, removal="move") for source in sized], only_tested=is_sure)
        freed = (frees(lab, WHATEVER_IS_TESTED, s) for s in stops if self.if_unexplained(s))
        if not self._told and (not lab.watched.solids or any(freed)):
            self._try_all([WHATEVER_IS_TESTED])
        self._settle()

    def _look_at_the_picture(self) -> None:
        """For walls that are flags of a cell, colours or constants. They cannot be taken away."""
        body, things = self._everything_with([WHATEVER_IS_DRAWN])
        if body and self.lab.watched.handles and not (self._told or self._player.unsized):
            # The player's own picture, and the ground under it.
            own = {thing.kind for thing in things if thing.box.contains(body.centre)}
            others = [thing for thing in things if thing.kind not in own]
            if self._try(WHATEVER_IS_DRAWN, body, others, others):
                self.kinds.known |= dict.fromkeys(own, _PROP)
                self._settle()

    def try_kind(self, start: Route, thing: Thing) -> None:
        """One that has turned up in play."""
        body, things = self.lab.everything(start)
        members, conduct = [each for each in things if each.kind == thing.kind], None
        if body and members and self.lab.watched.handles and not thing.mask:
            conduct = Trials(self.lab, start, body, bool(self._told)).conduct_of(members, things)
        self.kinds.known[thing.kind] = self._as_told(conduct) or self.kinds.conduct_of(thing.kind)
        self._settle()

    @property
    def refitted(self) -> PlayerBox | None:
        """The player's true box, if the trials show that it is not the one that was watched."""
        conducts = (self.kinds.known[kind] for kind in self.kinds.solid)
        return next(filter(None, (self._player.refitted(each.depths) for each in conducts)), None)

    # Things that have boxes

    def _everything_with(
        self, sources: Sequence[SolidSource], then: Route = ()
    ) -> tuple[Box | None, Sequence[Thing]]:
        known = self.lab.watched
        self.lab.watch(solids=(*known.solids, *sources))
        found, self.lab.watched = self.lab.everything(self._start, then), known
        return found

    def _try_all(self, sources: Sequence[SolidSource], only_tested: bool = False) -> None:
        held = {each.holder for each in self.lab.watched.solids}
        tested = self._tested_against or self._candidates.tested
        fresh = [each for each in sources if each not in self._tried and each.holder not in held]
        if not fresh or (only_tested and not tested):
            return
        body, things = self._everything_with(fresh)
        masks, sizes = self._candidates.mask_sizes - {self._player.size}, {b.size for b in tested}
        for source in fresh:
            # The same thing may be in several lists, with a box for its picture in one of them.
            solid = {t.box.centre for t in things if self.kinds.of(t.kind) != "prop"}
            own = [t for t in things if t.kind.holder == source.holder and t.kind not in self.props]
            own = [thing for thing in own if thing.box.centre not in solid]
            own = [t for t in own if body and (self._told or t.box.overlap(body) != body)]
            is_tested = any(t.box in tested or t.box.size in masks for t in own)
            is_tested |= any(any(t.movement) and t.box.size in sizes for t in own)
            if not (body and own) or (only_tested and not is_tested):
                continue
            # A box that is tested may be another level's too. What is kept twice is moved off.
            may_be_idle = source.removal == "remove" if is_tested else self.kinds.solid
            if may_be_idle and self._is_out_of_play(source, own):
                continue
            if _all_hug(body, own) and self._goes_with_the_player(source):
                self._tried.add(source)
                continue
            if self.lab.experiments < self._until:
                self._tried.add(source)
                self._try(source, body, own, things)
                if any(kind.holder == source.holder for kind in self.unmet):
                    # Its members may put themselves back, or be in a second list too.
                    self._try_all([replace(source, removal="move")])
            elif source.holder not in self.untried:
                self.untried.append(source.holder)

    def _is_out_of_play(self, source: SolidSource, own: Sequence[Thing]) -> bool:
        """As another level is. The game runs the same lines without it, and tests the same."""
        stop = next(filter(None, (self._tested_at.get(thing.box) for thing in own)), None)
        start, held = (stop.route, stop.held) if stop else (self._start, IDLE)
        tries = held, held.after(TakeAway(replace(source, removal="remove")))

        def is_the_same(**asked: int) -> bool:
            one, other = (self.lab.run(start, [each], **asked) for each in tries)
            return (one.covered, one.tests) == (other.covered, other.tests)

        is_a_list = source.holder in self._candidates.tables and not source.blank
        return is_a_list and is_the_same(covered=1) and is_the_same(spied=1)

    def _goes_with_the_player(self, source: SolidSource) -> bool:
        """As its own sensors and pictures do. A wall beside its start is left behind."""
        walks = ((holding(key),) * 2 * PROBE_FRAMES for key in self.lab.controls.movers)
        return all(
            not body or _all_hug(body, [t for t in things if t.kind.holder == source.holder])
            for body, things in (self._everything_with([source], walk) for walk in walks)
        )

    def _try(
        self, source: SolidSource, body: Box, own: Sequence[Thing], things: Sequence[Thing]
    ) -> bool:
        """It is added to what is watched if any kind of its members is solid."""
        lab, known, by_kind = self.lab, self.lab.watched, defaultdict[SolidKind, list[Thing]](list)
        lab.watch(solids=(*known.solids, source))
        is_first = self._start is self._opening and not known.solids
        are_tiles = len(own) >= _FEWEST_TILES and source.removal == "remove" and not source.pitch
        if is_first and are_tiles:
            lab.watch(anchor=SolidSource(source.holder, source.box))
        for thing in own:
            by_kind[thing.kind].append(thing)
        others = [*own, *(thing for thing in things if self.kinds.of(thing.kind) != "prop")]
        trials, found = Trials(lab, self._start, body, bool(self._told)), dict[SolidKind, Conduct]()
        for kind in sorted(by_kind, key=lambda each: -len(by_kind[each]))[:_MOST_KINDS]:
            conduct = _PROP if kind.values == source.blank else None
            if known.handles and not conduct:
                conduct = self._as_told(trials.conduct_of(by_kind[kind], others))
            if conduct := conduct or self._as_told(None):
                found[kind] = conduct
                self.unmet.pop(kind, None)
            elif tested := [t for t in by_kind[kind] if t.box in self._tested_against]:
                self.unmet[kind] = tested
        if all(conduct.role == "prop" for conduct in found.values()):
            self.props |= {kind: by_kind[kind] for kind in found}
            lab.watched = known
            return False
        mask = self._candidates.mask_accessor(source.holder) if trials.is_by_mask else ""
        self._keep(replace(source, mask=mask), found)
        return True

    def _as_told(self, conduct: Conduct | None) -> Conduct | None:
        if self._told and (conduct is None or conduct.role == "prop"):
            return Conduct("solid", conduct.depths if conduct else {}, is_proven=False)
        return conduct

    def _keep(self, source: SolidSource, found: Mapping[SolidKind, Conduct]) -> None:
        self.kinds.known |= found
        self.unmet = {k: each for k, each in self.unmet.items() if k.holder != source.holder}
        self.props = {k: each for k, each in self.props.items() if k.holder != source.holder}
        others = (each for each in self.lab.watched.solids if each.holder != source.holder)
        self.lab.watch(solids=(*others, source))
        if source.mask:
            self.lab.watch(mask=self._player.watched.mask)

    def _settle(self) -> None:
        """What is known not to be solid is no longer reported, nor taken away."""
        watched = self.lab.watched
        self.kinds.learn_from_kin()
        if not watched.mask:
            self.kinds.learn_the_inset(self._player.size)
        props = [kind for kind, conduct in self.kinds.known.items() if conduct.role == "prop"]
        own = (tuple(k.values for k in props if k.holder == s.holder) for s in watched.solids)
        sources = (replace(s, props=each) for s, each in zip(watched.solids, own, strict=True))
        self.lab.watch(solids=tuple(sources))

    # Things that have none

    def if_unexplained(self, stop: Stop) -> Stop | None:
        """It is played again, as the player's box, the solids and the scroll may all be new."""
        if self.lab.watched == self._wandered_with:
            return stop
        for frame in self.lab.frames(stop.route[:-1], stop.route[-1:], is_exact=True):
            now = stop._replace(box=frame.player or stop.box, near=frame.near)
            return None if solids_at(now, self.kinds) else now
        return None

    def _unexplained(self, stops: Sequence[Stop]) -> list[Stop]:
        """A few for each side, on as many lines as can be."""
        found: list[Stop] = []
        for side in SIDES:
            by_line = defaultdict[object, list[Stop]](list)
            for stop in (each for each in stops if each.side == side):
                by_line[stop.line].append(stop)
            in_turn = filter(None, itertools.chain(*itertools.zip_longest(*by_line.values())))
            tried = map(self.if_unexplained, itertools.islice(in_turn, 2 * _STOPS_A_SIDE))
            found += itertools.islice(filter(None, tried), _STOPS_A_SIDE)
        return found

    def _explain(self, stops: Sequence[Stop]) -> list[Stop]:
        """Returns those that are left."""
        lab, left, sides = self.lab, self._unexplained(stops), set[Side]()
        # The edge of a level that has solids is often only a number in the code.
        if left and self.kinds.solid:
            level = Box.covering([*(t.box for t in lab.everything(self._start)[1]), left[0].box])
            left = [stop for stop in left if stop.is_inside(level)]
        left = [stop for stop in left if is_at_a_face(lab, stop) and not self._is_at_a_prop(stop)]
        sources = [*self._candidates.masks(self._player.size, lab.watched.solids)]
        sources += self._candidates.without_boxes(not (self._player.tests and lab.watched.handles))
        # One stop at a time, as to go from one to another means playing up to it.
        while probe := next((stop for stop in left[::-1] if stop.side not in sides), None):
            sides.add(probe.side)
            freeing = (s for s in sources if lab.experiments < self._until and frees(lab, s, probe))
            if any(self._lay_out(source, left) for source in freeing):
                left = self._unexplained(left)
        return left

    def _is_at_a_prop(self, stop: Stop) -> bool:
        """Play outranks a trial, so a prop that is seen to stop the player is solid after all."""
        lab, known, found = self.lab, self.lab.watched, list[SolidKind]()
        for source in (each for each in known.solids if each.props):
            solid = tuple(kind.values for kind in self.kinds.solid if kind.holder == source.holder)
            if not found and frees(lab, props := replace(source, props=solid), stop):
                lab.watch(solids=(props,))
                near = (t for f in lab.frames(stop.route, stop.pressing[:1]) for t in f.near)
                ahead = (t for t in near if not t.box.contains(stop.box.centre))
                found, lab.watched = [t.kind for t in ahead if t.box.overlap(stop.ahead)], known
        for kind in found:
            kin = (self.kinds.known[k] for k in self.kinds.solid if k.holder == kind.holder)
            self.kinds.known[kind] = next(kin, Conduct("solid"))
            self._settle()
        return bool(found)

    def _lay_out(self, source: SolidSource, stops: Sequence[Stop]) -> bool:
        """It is added to what is watched, if the places of its members can be worked out."""
        if source.mask:
            self._keep(source, {SolidKind(source.holder, ("Mask",)): Conduct("solid")})
            return True
        lab, known, unsized = self.lab, self.lab.watched, self._player.unsized
        table = self._candidates.tables[source.holder]
        contacts = [each for stop in stops if (each := contact_at(lab, stop, source, table))]
        contacts += self._contacts.get(source.holder, ())
        # Bisecting may blame the wrong member, so each stop of several is left out in turn.
        fewer = itertools.combinations(contacts, max(len(contacts) - 1, _STOPS_A_SIDE))
        steps = dict.fromkeys((min(lab.lattice) * lab.moves_by_cells(stops[0].box), 0))
        tries = itertools.product(steps, filter(None, (contacts, *fewer)))
        layouts = (best_layout(table, each, not unsized, step) for step, each in tries)
        if (best := next(filter(None, layouts), None)) is None:
            return False
        layout, box = best[0], measured(best[1])
        sized = self._candidates.laid_out(source.holder, layout)
        if source.blank is not None:
            sized = replace(sized, fields=source.fields, blank=source.blank, removal="remove")
        lab.watch(player=unsized.with_box(box) if unsized else known.player)
        body, things = self._everything_with([sized])
        own = [thing for thing in things if thing.kind.holder == source.holder]
        if layout.is_ragged or not known.handles:  # It cannot be tried, and so is as it was met.
            met = {tuple(each.member[field] for field in sized.fields) for each in contacts}
            conduct = Conduct("solid", is_ragged=layout.is_ragged)
            self._keep(sized, {t.kind: conduct if t.kind.values in met else _PROP for t in own})
        elif not (body and self._try(sized, body, own, things)):
            lab.watched = known
            return False
        self._contacts[source.holder] = [] if unsized else contacts
        if unsized and body:
            self._player = self._player._replace(size=box.size, unsized=None)
            solid = next((thing for thing in own if self.kinds.of(thing.kind) == "solid"), None)
            may_be_round = abs(box.width - box.height) <= PIXEL and box.centre.length <= PIXEL
            if solid and may_be_round and Trials(lab, self._start, body).is_round(solid):
                lab.watch(player=unsized.with_radius(round(min(box.size) / 2, 1)))
        return True

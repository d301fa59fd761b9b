"""The user's move function: choosing it, and loading it again whenever it is saved."""

from visualizer.core.reads import Reads, noting_reads
from visualizer.scenes.resolvers.own_contract import load_move
from visualizer.workspace.modes.scene.mode import SceneMode
from visualizer.workspace.session import Session
from visualizer.workspace.watch import FileWatch


class UserMove:
    def __init__(self, session: Session, scene: SceneMode) -> None:
        self._session, self._scene = session, scene
        self._watch: FileWatch | None = None

    def use(self, spec: str) -> None:
        reads: Reads = {}
        with noting_reads(reads):
            move = load_move(spec)
        self._watch = FileWatch(move.project.file)
        self._watch.reported.update(reads)
        self._session.own_move = move
        self._scene.use_move(move)

    def drop(self) -> None:
        self._session.own_move = self._watch = None
        self._scene.use_move(None)

    def reload_if_saved(self) -> bool:
        """If the new code cannot be loaded, the last good one stays."""
        old, notices = self._session.own_move, self._session.notices
        if old is None or self._watch is None or not self._watch.changed():
            return False
        with notices.reporting(), noting_reads(self._watch.reported):
            move = self._session.own_move = load_move(old.spec)
            notices.dismiss()
            retry = " Press R to retry the finds." * bool(self._scene.hunter.finds)
            notices.post(f"Reloaded {move.project.file.name}.{retry}")
            if (running := self._scene.run.move) and running.spec == move.spec:
                self._scene.use_move(move)
        return True

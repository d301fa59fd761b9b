from tests.helpers import SAMPLES
from visualizer.platformer.traces.loggers import LOGGERS


def test_each_logger_is_saved_from_the_trace_tab(user, tmp_path, monkeypatch):
    def save_at_once(ui, title, name, save):
        save(tmp_path / name)

    monkeypatch.setattr("visualizer.window.ui.Ui.ask_where_to_save", save_at_once)
    user.click("Platformer", "Your game")
    for logger in LOGGERS.values():
        user.click(f"Save the {logger.title} logger")
        saved, own = (folder / logger.file_name for folder in (tmp_path, SAMPLES / "traces"))
        assert saved.read_bytes() == own.read_bytes()

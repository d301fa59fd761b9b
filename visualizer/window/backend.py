"""imgui-bundle's bridge to pyglet, mended for scaled screens and for clicks without motion."""

from typing import Any

from imgui_bundle import imgui
from imgui_bundle.python_backends.pyglet_backend import PygletProgrammablePipelineRenderer
from pyglet.window import key

_MODIFIERS = {
    key.MOD_CTRL: imgui.Key.mod_ctrl,
    key.MOD_SHIFT: imgui.Key.mod_shift,
    key.MOD_COMMAND: imgui.Key.mod_super,
}

_MODIFIER_KEYS = {
    getattr(key, side + name)
    for side in "LR"
    for name in ("COMMAND", "CTRL", "SHIFT", "OPTION", "ALT")
}


class Backend(PygletProgrammablePipelineRenderer):  # type: ignore[misc]
    """imgui works in logical pixels here, and the framebuffer scale makes them sharp."""

    def __init__(self, window: Any) -> None:
        super().__init__(window)
        self._keys_down: set[int] = set()
        self.key_map[key.PLUS] = imgui.Key.keypad_add
        # The bridge in 1.92, the last for Intel Macs, has no clipboard and turns the wheel over.
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: window.get_clipboard_text()
        platform.platform_set_clipboard_text_fn = lambda _, text: window.set_clipboard_text(text)
        window.push_handlers(self.on_deactivate, self.on_activate)

    def begin_frame(self, seconds: float, magnify: int = 1) -> None:
        width, height = self._window.get_framebuffer_size()
        scale = self._scale
        self.io.display_size = (max(width, 1) / scale, max(height, 1) / scale)
        self.io.display_framebuffer_scale = (scale * magnify, scale * magnify)
        self.io.delta_time = max(seconds, 1e-4)
        imgui.new_frame()

    @property
    def _scale(self) -> float:
        return max(1.0, float(self._window.scale))

    def on_mouse_motion(self, x: float, y: float, dx: float = 0, dy: float = 0) -> None:
        # pyglet counts from the bottom, in device pixels.
        self.io.add_mouse_pos_event(x / self._scale, (self._window.height - y) / self._scale)

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.io.add_mouse_wheel_event(across, up)

    def on_mouse_drag(self, x: float, y: float, *_: float) -> None:
        self.on_mouse_motion(x, y)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y)
        # Shift may have gone down while another window had the keyboard.
        self.io.add_key_event(imgui.Key.mod_shift, bool(modifiers & key.MOD_SHIFT))
        super().on_mouse_press(x, y, button, modifiers)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._keys_down.add(symbol)
        # imgui ends a frame's input where a key changes twice. Pressing the modifier anew keeps
        # its release out of this key's frame, or a quick Ctrl+S would read as a plain S.
        for flag, modifier in _MODIFIERS.items():
            if modifiers & flag:
                self.io.add_key_event(modifier, False)
                self.io.add_key_event(modifier, True)
        super().on_key_press(symbol, modifiers)
        # macOS sends no key-up while Cmd is held.
        if modifiers & key.MOD_COMMAND and symbol not in _MODIFIER_KEYS:
            self.on_key_release(symbol, modifiers)
        return True  # Or pyglet would close the window on Escape.

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._keys_down.discard(symbol)
        super().on_key_release(symbol, modifiers)
        if symbol in (key.LCOMMAND, key.RCOMMAND):
            # Keys that were down before Cmd may have come up unheard.
            for other in self._keys_down - _MODIFIER_KEYS:
                self.on_key_release(other, modifiers)

    @property
    def any_key_down(self) -> bool:
        """Of the keys that repeat. A lock key counts as down for as long as it is on."""
        return bool(self._keys_down - {key.CAPSLOCK, key.NUMLOCK, key.SCROLLLOCK})

    def on_activate(self) -> None:
        self.io.add_focus_event(True)

    def on_deactivate(self) -> None:
        self._keys_down.clear()
        self.io.add_focus_event(False)

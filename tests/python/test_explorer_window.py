"""The explorer in a real Tk window, under Xvfb, with a pointer that xdotool moves."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

PATIENCE = 60  # seconds before a wait is given up; nothing here is timed
# As shares of the window.
I1_SLIDER, I1_ZERO, RESET = (0.11, 0.14), (0.002, 0.14), (0.097, 0.968)


@pytest.fixture
def display():
    words = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen([*words, "-noreset"], stdout=subprocess.PIPE, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


class Desk:
    def __init__(self, display):
        self.display, self.environment = display, os.environ | {"DISPLAY": display}

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def window(self):
        """With no window manager, it is in the corner of a black screen."""
        screen = ImageGrab.grab(xdisplay=self.display)
        return np.asarray(screen.crop(screen.getbbox())).astype(int)

    def point(self, place):
        height, width, _ = self.window().shape
        self.xdotool("mousemove", round(place[0] * width), round(place[1] * height))

    def wait_until(self, is_so):
        deadline = time.monotonic() + PATIENCE
        while not is_so(window := self.window()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return window


def reds(window):
    return int((window[..., 0] - window[..., 1:].max(axis=-1) > 90).sum())


def has_top(window):
    return reds(window) > 2500


def has_only_a_message(window):
    plots = window[5:-5, 3 * window.shape[1] // 4 : -5]
    return 0 < reds(window) < 2500 and (plots == 255).all()


def test_the_window_animates_follows_the_mouse_and_closes(display, tmp_path):
    study = tmp_path / "top.yaml"
    study.write_text("{model: top, step: 0.01, duration: 14, values: {I1: 2}}")
    desk = Desk(display)
    command = [sys.executable, "-m", "teetotum", "explore", study]
    with subprocess.Popen(command, env=desk.environment, stderr=subprocess.PIPE) as explorer:
        try:
            first = reds(desk.wait_until(has_top))
            desk.wait_until(lambda window: has_top(window) and reds(window) != first)
            desk.point(I1_SLIDER)
            desk.xdotool("mousedown", 1)
            desk.point(I1_ZERO)
            desk.xdotool("mouseup", 1)
            desk.wait_until(has_only_a_message)
            desk.point(RESET)
            desk.xdotool("click", 1)
            desk.wait_until(has_top)
            desk.xdotool("key", "q")
            assert explorer.communicate(timeout=PATIENCE)[1] == b""
            assert explorer.returncode == 0
        finally:
            explorer.kill()

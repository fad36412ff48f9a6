"""Sends signals to `akin run`, and counts those that reach its program.

Usage: signal_check.py AKIN
"""

import contextlib
import fcntl
import json
import os
import pty
import queue
import random
import signal
import subprocess
import sys
import tempfile
import termios
import threading
import time
import unittest
from pathlib import Path

AKIN = sys.argv.pop(1)
SETTLING = 0.3  # longer than the command holds a signal back
PART = {
    "format": "akin-profile",
    "version": 1,
    "runs": [{"kernels": [{"name": "k", "calls": 1, "seconds": 1, "inclusive_seconds": 1}]}],
}
# Prints each signal that it gets, and ends on SIGWINCH. It leaves alone those that are arguments.
PROGRAM = f"""
import os, signal, sys
caught = signal.valid_signals() - set(map(int, sys.argv[1:]))
signal.pthread_sigmask(signal.SIG_BLOCK, caught)
with open(os.environ["AKIN_OUTPUT"], "w") as part:
    part.write({json.dumps(PART)!r})
print(os.getpid(), flush=True)
while (number := signal.sigwait(caught)) != signal.SIGWINCH:
    print(int(number), flush=True)
"""
NAMES = "USR1 USR2 TERM HUP INT QUIT XCPU ALRM URG PIPE PWR ABRT SEGV CHLD RTMIN RTMAX"
SIGNALS = sorted(int(signal.Signals["SIG" + name]) for name in NAMES.split())


def state_of(process):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0]
    return "Z"


def comes_to(process, states):
    deadline = time.monotonic() + 10
    while state_of(process) not in states and time.monotonic() < deadline:
        time.sleep(0.01)
    return state_of(process) in states


def own_group():
    os.setpgid(0, 0)
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP):
        signal.signal(number, signal.SIG_DFL)


class Signals(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, words, prepare=own_group, **options):
        command = subprocess.Popen(
            [AKIN, "run", "-o", "p.json", *words],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            preexec_fn=prepare,
            **options,
        )
        self.addCleanup(command.wait)
        self.addCleanup(command.kill)
        return command

    def start(self, *arguments, repeat=1, **options):
        program = [sys.executable, "-c", PROGRAM, *map(str, arguments)]
        self.command = self.launch(["--repeat", str(repeat), "--", *program], **options)
        self.lines = queue.Queue()

        def read(stream, lines):
            with stream:
                for line in stream:
                    lines.put(line)

        threading.Thread(target=read, args=(self.command.stdout, self.lines), daemon=True).start()
        self.program = int(self.lines.get(timeout=30))

    def expect(self, *numbers):
        received = [int(self.lines.get(timeout=10)) for _ in numbers]
        self.assertEqual(sorted(received), sorted(numbers))
        time.sleep(SETTLING)
        self.assertEqual(list(self.lines.queue), [])

    def finish(self, runs=1):
        self.command.send_signal(signal.SIGWINCH)
        self.assertEqual(self.command.wait(30), 0)
        self.assertEqual(len(json.loads((self.folder / "p.json").read_text())["runs"]), runs)
        self.assertEqual(os.listdir(self.folder), ["p.json"])

    def check_sending(self, send):
        self.start()
        for numbers in (SIGNALS + [signal.SIGRTMIN] * 2, [signal.SIGTSTP], [signal.SIGCONT]):
            for number in numbers:
                send(self.command.pid, number)
            self.expect(*numbers)
        self.finish()

    def test_to_the_command_alone(self):
        self.check_sending(os.kill)

    def test_to_the_group(self):
        self.check_sending(os.killpg)

    def test_to_each_process_of_the_job(self):
        self.start()
        job = [int(name) for name in os.listdir("/proc") if name.isdigit() and self.is_ours(name)]
        for process in sorted(job):
            os.kill(process, signal.SIGUSR1)
        self.expect(signal.SIGUSR1)
        # A search by name must find the command alone, or this would look like the above.
        for entry in ("comm", "cmdline"):
            texts = {one: Path(f"/proc/{one}/{entry}").read_text() for one in job}
            named = [one for one, text in texts.items() if "akin" in text and one != self.program]
            self.assertEqual(named, [self.command.pid])
        self.finish()

    def is_ours(self, name):
        with contextlib.suppress(OSError):
            return os.getpgid(int(name)) == self.command.pid
        return False

    def test_to_the_command_and_then_the_group_as_timeout_does(self):
        self.start()
        self.command.send_signal(signal.SIGTERM)
        os.killpg(self.command.pid, signal.SIGTERM)
        self.expect(signal.SIGTERM)
        self.command.send_signal(signal.SIGTERM)
        self.expect(signal.SIGTERM)
        self.finish()

    def test_from_the_terminal(self):
        def take_terminal():
            os.setsid()
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        keyboard, terminal = pty.openpty()
        self.start(prepare=take_terminal, stdin=terminal)
        os.close(terminal)
        for key, number in ((3, signal.SIGINT), (28, signal.SIGQUIT), (26, signal.SIGTSTP)):
            os.write(keyboard, bytes([key]))
            self.expect(number)
        os.close(keyboard)  # which signals the session's leader alone
        self.expect(signal.SIGHUP, signal.SIGCONT)
        self.finish()

    def test_the_command_stops_and_continues_with_its_program(self):
        self.start(int(signal.SIGTSTP))
        for send in (os.kill, os.killpg):
            send(self.command.pid, signal.SIGTSTP)
            self.assertTrue(comes_to(self.command.pid, "T") and comes_to(self.program, "T"))
            send(self.command.pid, signal.SIGCONT)
            self.expect(signal.SIGCONT)
        os.kill(self.program, signal.SIGSTOP)  # as a debugger does
        self.expect()
        self.assertNotEqual(state_of(self.command.pid), "T")
        os.kill(self.program, signal.SIGCONT)
        self.expect(signal.SIGCONT)
        self.finish()

    def test_the_program_inherits_what_is_ignored_and_blocked(self):
        def prepare():
            for number in (signal.SIGHUP, signal.SIGCHLD):
                signal.signal(number, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

        words = ["grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status"]
        plain = subprocess.run(words, preexec_fn=prepare, capture_output=True, check=True).stdout
        self.assertEqual(self.launch(["--", *words], prepare).communicate()[0], plain)

    def test_only_a_terminating_signal_ends_the_repeats(self):
        self.start(repeat=5)
        self.command.send_signal(signal.SIGURG)
        self.expect(signal.SIGURG)
        self.command.send_signal(signal.SIGWINCH)
        self.lines.get(timeout=30)
        self.command.send_signal(signal.SIGTERM)
        self.expect(signal.SIGTERM)
        self.finish(runs=2)

    def test_no_signal_is_lost_around_the_start(self):
        for send in (os.kill, os.killpg) * 30:
            command = self.launch(["--", "sleep", "100"])
            time.sleep(random.uniform(0, 0.015))
            send(command.pid, signal.SIGTERM)
            command.communicate(timeout=20)
            self.assertIn(command.returncode, (-signal.SIGTERM, 128 + signal.SIGTERM))
            self.assertEqual(os.listdir(self.folder), [])

    def test_a_killed_command_takes_its_program_along_and_leaves_the_parts(self):
        self.start(repeat=3)
        self.command.send_signal(signal.SIGWINCH)
        program = int(self.lines.get(timeout=30))
        self.command.kill()
        self.assertTrue(comes_to(program, "Z"))
        (parts,) = self.folder.glob("p.json.parts-*")
        words = [AKIN, "merge", "--json", parts, "-o", self.folder / "p.json"]
        self.assertEqual(json.loads(subprocess.check_output(words))["runs_written"], 2)


unittest.main()

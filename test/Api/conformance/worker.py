"""Runs calls in a child process, since a faulty one can crash or spoil the GPU."""

import itertools
import multiprocessing
import os
import traceback

from .call import ROUTINES
from .cases import cases
from .judge import Verdict, judge
from .library import DeviceFault, Library

CRASHED = -1
SECONDS_PER_CALL = 20
CRASHES_PER_ROUTINE = 12


def serve(connection, folder):
    # The library prints a line for each call that it refuses.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    try:
        library = Library(folder)
        while True:
            symbol, start = connection.recv()
            for call in itertools.islice(cases(ROUTINES[symbol]), start, None):
                is_faulty = bool(call.misaligned) or any(call.violations())
                connection.send((str(call), is_faulty))
                connection.send(judge(library, call))
            connection.send(None)
    except DeviceFault:
        return
    except Exception:
        connection.send(RuntimeError(traceback.format_exc()))


class Worker:
    def __init__(self, folder):
        self.folder, self.child, self.connection = folder, None, None

    def start(self):
        context = multiprocessing.get_context("fork")
        self.connection, far_end = context.Pipe()
        self.child = context.Process(
            target=serve, args=(far_end, self.folder), daemon=True
        )
        self.child.start()
        far_end.close()

    def stop(self):
        self.child.kill()
        self.child.join()
        self.child = None

    def receive(self):
        if not self.connection.poll(SECONDS_PER_CALL):
            raise EOFError
        message = self.connection.recv()
        if isinstance(message, Exception):
            self.stop()
            raise message
        return message

    def run(self, symbol):
        """Each call of this routine, as text, with its verdict."""
        results = []
        for _ in range(CRASHES_PER_ROUTINE):
            if not self.child:
                self.start()
            self.connection.send((symbol, len(results)))
            text, may_crash = symbol, False
            try:
                while announced := self.receive():
                    text, may_crash = announced
                    results.append((text, self.receive()))
                return results
            except (EOFError, ConnectionError):
                self.stop()
                faults = () if may_crash else (("crashes or hangs", ""),)
                results.append((text, Verdict(CRASHED, False, faults)))
        return [*results, (symbol, Verdict(CRASHED, False, (("is abandoned", ""),)))]

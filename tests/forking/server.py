"""`server.py SOCKET` imports questml once, and forks a process for each client.py that connects. Linux only."""

import fcntl
import gc
import importlib
import marshal
import os
import pkgutil
import select
import signal
import socket
import sys
import traceback

import questml
from questml.cli import program


def serve(connection):
    """Become the client's command: take its streams, folder and arguments, and send it the exit status."""
    message, streams, *_ = socket.recv_fds(connection, 1 << 16, 3)
    folder, sys.argv[1:] = marshal.loads(message)
    os.chdir(folder)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    # SIGIO ends this process if the client is killed for taking too long.
    fcntl.fcntl(connection, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(connection, fcntl.F_SETFL, os.O_ASYNC)
    try:
        program()
    except SystemExit as stop:
        sys.stdout.flush()
        sys.stderr.flush()
        connection.send(bytes([stop.code or 0]))


def main():
    for module in pkgutil.walk_packages(questml.__path__, "questml."):
        importlib.import_module(module.name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(sys.argv[1])
    listener.listen()
    print("ready", flush=True)
    # The end of the input means that the tests are over.
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                try:
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    serve(connection)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(0)


if __name__ == "__main__":
    main()

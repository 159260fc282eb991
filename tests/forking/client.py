"""`client.py FOLDER ARGUMENT...` acts as `questml ARGUMENT...`, through one of the sockets of server.py in FOLDER.

It imports next to nothing, as it is there to start fast.
"""

import _socket
import marshal
import os
import resource
import sys

folder, *arguments = sys.argv[1:]
if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
    # A limit on memory would not reach the server.
    os.execv(sys.executable, [sys.executable, "-m", "questml", *arguments])

servers = os.listdir(folder)  # noqa: PTH208
connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
connection.connect(f"{folder}/{servers[os.urandom(1)[0] % len(servers)]}")
streams = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
request = marshal.dumps((os.getcwd(), arguments))  # noqa: PTH109
connection.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
if not (status := connection.recv(1)):
    os.abort()  # The command crashed.
sys.exit(status[0])

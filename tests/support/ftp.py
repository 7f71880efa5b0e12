"""A real FTP server on loopback, over a folder."""

import threading

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer


class FtpSite:
    """Anonymous unless `login` is a user and password. An `old` server has no MLSD.

    `passive` is an address and port to name for transfers, as a server behind NAT names its inner address.
    """

    def __init__(self, folder, host="ftp.uni.test", encoding="utf-8", login=None, old=False, passive=None):
        self.host, self.address, self.commands = host, "127.0.0.1", []
        commands = self.commands

        class Handler(FTPHandler):
            authorizer = DummyAuthorizer()
            auth_failed_timeout = 0.001

            def pre_process_command(self, line, cmd, arg):
                commands.append(line)
                super().pre_process_command(line, cmd, arg)

        Handler.encoding = encoding
        if passive:
            Handler.masquerade_address, Handler.passive_ports = passive[0], [passive[1]]
        if old:
            Handler.proto_cmds = {name: spec for name, spec in Handler.proto_cmds.items() if name != "MLSD"}
        if login:
            Handler.authorizer.add_user(*login, str(folder))
        else:
            Handler.authorizer.add_anonymous(str(folder))
        self._server = FTPServer((self.address, 0), Handler, ioloop=IOLoop())
        self.port = self._server.address[1]
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def _serve(self):
        while not self._closing.is_set():
            self._server.ioloop.loop(timeout=0.01, blocking=False)
        self._server.close_all()

    def url(self, path="/"):
        return f"ftp://{self.host}:{self.port}{path}"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._thread.join()

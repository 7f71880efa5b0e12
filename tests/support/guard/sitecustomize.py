"""Loaded into every crawler that the tests start, so that no name is ever sent to a real resolver."""

import ipaddress
import socket

_getaddrinfo = socket.getaddrinfo


def _literal(host):
    host = host.decode() if isinstance(host, bytes) else host
    if host in (None, "", "localhost"):
        return host and "127.0.0.1"
    try:
        return str(ipaddress.ip_address(host))
    except ValueError:
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known") from None


socket.gethostbyname = _literal
socket.getaddrinfo = lambda host, *args, **kwargs: _getaddrinfo(_literal(host), *args, **kwargs)

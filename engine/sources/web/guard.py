"""Keep fetched URLs away from the company's own network."""

import ipaddress
import socket
from typing import Any

_EMBEDS_IPV4 = (ipaddress.ip_network("64:ff9b::/96"), ipaddress.ip_network("::/96"))


def is_public(host: str) -> bool:
    """
    >>> [is_public(host) for host in ("10.0.0.1", "::ffff:127.0.0.1", "fe80::1", "2130706433")]
    [False, False, False, False]
    """
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    if isinstance(address, ipaddress.IPv6Address):
        embedded = ipaddress.IPv4Address(address.packed[-4:]) if any(address in net for net in _EMBEDS_IPV4) else None
        if address.is_site_local:
            return False
        address = address.ipv4_mapped or address.sixtofour or embedded or address
    return address.is_global and not address.is_multicast


def public_socket(address_info: Any) -> socket.socket:
    """For aiohttp's connector. It sees the address about to be connected to, so no name or redirect gets round it."""
    family, kind, protocol, _, address = address_info
    if not is_public(address[0]):
        raise PermissionError("not a public address")
    return socket.socket(family, kind, protocol)

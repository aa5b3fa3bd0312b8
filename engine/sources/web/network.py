"""How this machine reaches others: its root certificates and its proxy."""

import ssl
from pathlib import Path
from urllib.request import getproxies_environment, proxy_bypass

import aiohttp
import certifi
from yarl import URL


def tls_context() -> ssl.SSLContext:
    """Trusts the system's roots, or Mozilla's where Python has none, as with python.org's on macOS."""
    context, folder = ssl.create_default_context(), ssl.get_default_verify_paths().capath
    if not context.cert_store_stats()["x509"] and not (folder and any(Path(folder).glob("*.[0-9]"))):
        context.load_verify_locations(certifi.where())
    return context


def certificate_fault(error: BaseException) -> str | None:
    """What is wrong and how to mend it, if the error is about a certificate."""
    if not isinstance(error, aiohttp.ClientConnectorCertificateError):
        return None
    cause = getattr(error.certificate_error, "verify_message", "unverified")
    return (
        f"Python does not trust the certificate of {error.host} ({cause}). Check the machine's clock. If a proxy "
        "inspects TLS, set the environment variable SSL_CERT_FILE to a file that holds its root certificate."
    )


def proxy_for(address: str | URL) -> str | None:
    """HTTPS_PROXY, or else HTTP_PROXY, unless NO_PROXY names the host."""
    proxies = getproxies_environment()
    proxy = proxies.get("https") or proxies.get("http")
    return proxy if proxy and not proxy_bypass(URL(address).host or "") else None

"""Settings of the WebDAV server and of peer sync. All are the user's: a vault never says who may reach it."""

from clawvault.settings import Setting, integer, text

HOST = Setting("serve.host", "127.0.0.1", text, "The address that `serve` listens on.", scope="user")
PORT = Setting("serve.port", 8384, integer(1, 65535), "The port of `serve`, here and on peers.", scope="user")
UPLOAD_MB = Setting(
    "serve.maxUploadMb", 100, integer(1, 2000), "The largest file taken from a phone or a peer, in MB.", scope="user"
)

"""Why a provider gave no answer."""


class Failure(Exception):
    """Its reason never quotes the provider, whose words might be stored.

    `wait` is the provider's own Retry-After. `is_about_reply` means that the next prompt may do better.
    """

    def __init__(
        self,
        reason: str,
        *,
        may_pass: bool = False,
        wait: float | None = None,
        is_about_reply: bool = False,
        status: int | None = None,
    ) -> None:
        super().__init__(reason)
        self.may_pass = may_pass
        self.wait = wait
        self.status = status
        self.is_about_reply = is_about_reply

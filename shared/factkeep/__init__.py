"""Long-term memory for AI agents."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from factkeep.client import Client
else:

    def __getattr__(name: str) -> object:
        # The handlers import this package too, and Lambda has no httpx.
        if name == "Client":
            from factkeep.client import Client

            return Client
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["Client"]

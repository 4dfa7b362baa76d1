"""Links without the parameters that track a reader."""

from fnmatch import fnmatchcase

import ada_url
import attrs

from smallprint import Link, Page, Resolution


@attrs.frozen
class Untracked:
    """Drops tracking parameters from a link. The `href` stays in the result as evidence."""

    parameters: tuple[str, ...] = ("utm_*", "fbclid", "gclid", "msclkid", "mc_cid", "mc_eid")

    def resolve(self, page: Page, link: Link) -> Resolution | None:
        try:
            url = ada_url.URL(link.href or "", base=page.base.url)
        except ValueError:
            return None
        # The other parameters stay exactly as written, since a signature may cover them.
        pairs = url.search.removeprefix("?").split("&")
        kept = [pair for pair in pairs if not self._tracks(pair.partition("=")[0].lower())]
        plain = url.protocol in ("http:", "https:") and not (url.username or url.password)
        if link.href is None or kept == pairs or not plain:
            return None
        url.search = "&".join(kept)
        declared = page.base.declared
        same_origin = url.origin == ada_url.URL(declared).origin if declared else None
        return Resolution("candidate", url.href, same_origin)

    def _tracks(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self.parameters)

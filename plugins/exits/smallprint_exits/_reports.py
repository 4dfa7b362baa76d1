"""The exits for programs. Field names and reason strings are a wire format."""

from typing import Any, ClassVar

import attrs

from smallprint import Link, Result, dump_json

_HOLD_REASONS = {
    "multiple-candidates": "multiple main/article candidates; human scope required",
    "candidate-conflict": "article/main conflict; human scope required",
    "no-candidate": "no unique semantic candidate",
    "nested-structure": "nested figure/table unsupported; human scope required",
    "spanned-cells": "spanned table cells unsupported; human review required",
    "malformed-exclusion": "invalid manual exclusion XPath",
    "invalid-exclusion": "invalid manual exclusion",
    "overlapping-exclusions": "overlapping manual exclusions; human review required",
}
# A page with nothing to read still has a true flat report: an empty one.
_EMPTINESS = frozenset({"no-content", "no-text", "title-only", "script-shell"})
_CONFIRMED = "fixture reviewer identified unrelated ad; explicit original XPath"
_SOURCE_CODE = "non-prose script/style; metadata extraction not implemented"
_HIDDEN = "hidden state retained for review; CSS visibility not computed"
_COMMENT = "non-element content saved for review; not body prose"


@attrs.frozen
class JsonExit:
    """The whole result, which `Result.from_json` loads back."""

    suffix: ClassVar[str] = ".json"

    def render(self, result: Result) -> str:
        return result.to_json()


@attrs.frozen
class AuditExit:
    """The scope's children as raw text, with what was removed from them."""

    suffix: ClassVar[str] = ".audit.json"

    def render(self, result: Result) -> str:
        evidence = result.evidence
        report: dict[str, Any] = {
            "source_url_declared": result.source.url,
            "fetch_verified": result.source.fetch_verified,
            "raw_sha256": result.source.sha256,
            "locator_scope": f"{result.parser} parsed original snapshot, not raw byte offsets",
            "status": result.status,
            "selected": result.scope,
        }
        holds = [hold for hold in evidence.holds if hold.code not in _EMPTINESS]
        if holds:
            reason = _HOLD_REASONS.get(holds[0].code, holds[0].message)
            return dump_json(report | {"excluded": [], "review": [reason], "blocks": []})
        audit = evidence.audit
        report["excluded"] = [
            {
                "xpath": r.xpath,
                "reason": _CONFIRMED if r.confirmed else _SOURCE_CODE,
                "text": r.text,
            }
            for r in audit.removed
        ]
        report["review"] = [
            {"xpath": doubt.xpath, "reason": _HIDDEN}
            if doubt.comment is None
            else {"xpath": doubt.xpath, "reason": _COMMENT, "parsed_text": doubt.comment}
            for doubt in audit.doubts
        ]
        report["blocks"] = [
            attrs.asdict(block, filter=lambda _, value: value is not None) for block in audit.blocks
        ]
        return dump_json(report)


@attrs.frozen
class LinksExit:
    """Every `base`, and each link in the scope as written, beside its candidate address."""

    suffix: ClassVar[str] = ".links.json"

    def render(self, result: Result) -> str:
        base = result.base
        report: dict[str, Any] = {
            "source_url_declared": result.source.url,
            "source_sha256": result.source.sha256,
            "bases": [_evidence(element.xpath, element.href) for element in base.elements],
            "links": [_link(link) for link in result.links],
            "status": result.status,
            "fetch_verified": result.source.fetch_verified,
        }
        if base.declared is not None:
            count = sum(element.href is not None for element in base.elements)
            report["base_href_count"] = count
            report["chosen_base_xpath"] = base.chosen
            report["review_reasons"] = ["multiple_base_href"] if count > 1 else []
        if base.error:
            report["resolution_error"] = base.error
        else:
            report["effective_base_candidate"] = base.url
        return dump_json(report)


def _evidence(xpath: str, href: str | None) -> dict[str, Any]:
    return {"xpath": xpath, "href_present": href is not None, "parsed_href": href}


def _link(link: Link) -> dict[str, Any]:
    entry = _evidence(link.xpath, link.href) | {"id": link.id, "text": link.text}
    if link.resolution:
        entry["resolution"] = link.resolution.status
    if link.resolution and link.url:
        entry["resolved_url_candidate"] = link.url
        entry["same_origin_as_declared_source"] = link.resolution.same_origin
    return entry

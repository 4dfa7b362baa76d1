"""The components' answers, a reviewer's decisions, each atom's fate, and the ledger."""

from smallprint.accounting._anchors import Anchor, Anchors
from smallprint.accounting._answers import (
    Decision,
    Hold,
    Link,
    NoticeKind,
    Resolution,
    ReviewItem,
    Scope,
)
from smallprint.accounting._decisions import Choice, Decisions, KeptAs, Verdict
from smallprint.accounting._fates import CORE, FATE_NAMES, Cause, Fate, Fates
from smallprint.accounting._ledger import Omission, write_ledger
from smallprint.accounting._meanings import Meanings, bring_required, need_of
from smallprint.accounting._reviewer import (
    REVIEWER,
    find_exclusions,
    given_scope,
    reviewer_decisions,
)
from smallprint.accounting._runs import Run
from smallprint.accounting._settlement import Need, Settlement
from smallprint.markup import Extent, Span

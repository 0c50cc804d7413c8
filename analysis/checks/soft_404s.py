"""The report of pages that answer 200 but say that there is no page."""

import numpy as np
import pandas as pd

from analysis.metrics.soft_404s import (
    LIKE_THE_PROBE,
    is_soft_404,
    says_not_found,
    similarity_to_probe,
    soft_404_score,
)
from analysis.model.graph import Graph, numbers
from analysis.model.issues import HEAD, HIGH, Report, Trait
from analysis.model.tickets import Action, OnePer, Ticket

REPORT = Report("soft_404s", 70, needs=HEAD, traits=Trait.DEPENDS_ON_TEXT)

SOFT_404 = REPORT.issue(
    "soft_404",
    HIGH,
    "The page says that it does not exist but answers 200, so links to it look sound and are not.",
    "Answer 404 or 410, or redirect to a replacement, and mend the links that lead here.",
    title="Error pages that answer as if all were well",
    ticket=Ticket(
        "Answer 404 for {pages}",
        check="The server answers 404, 410 or a redirect for {pages}.",
        one_per=OnePer.SITE,
        action=Action.CHANGE_SETTING,
    ),
)


@REPORT.rows
def soft_404s(graph: Graph) -> pd.DataFrame:
    """Return a row for each soft 404, with its score and the evidence."""
    rows = numbers(is_soft_404(graph))
    by_wording = says_not_found(graph)[rows] & (similarity_to_probe(graph)[rows] < LIKE_THE_PROBE)
    return pd.DataFrame(
        {
            "url": graph.url[rows],
            "score": soft_404_score(graph)[rows],
            "evidence": np.where(by_wording, "error wording", "like the answer to a made-up URL"),
            "title": graph.title[rows],
            "issue": SOFT_404.name,
        }
    )

"""The files of an audit."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis.output.folder import Content, csv_files
from analysis.output.html.report import report_page
from analysis.output.markdown import markdown
from analysis.output.workbook import workbook
from analysis.results.overview import Overview


def audit_files(
    tables: Mapping[str, pd.DataFrame], summary: Mapping[str, Any], overview: Overview, xlsx: bool
) -> dict[str, Content]:
    """Return the content of each file of an audit, by its name."""
    files = csv_files(tables)
    files["summary.json"] = summary
    files["summary.md"] = markdown(summary, tables)
    files["report.html"] = report_page(summary, tables, overview)
    if xlsx:
        files["report.xlsx"] = workbook(tables, summary)
    return files

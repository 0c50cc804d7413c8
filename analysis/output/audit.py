"""The files of an audit."""

from analysis.output.folder import Content, csv_files
from analysis.output.html.report import report_page
from analysis.output.markdown import markdown
from analysis.output.workbook import workbook
from analysis.results.audit import Audit


def audit_files(audit: Audit) -> dict[str, Content]:
    """Return the content of each file of an audit, by its name."""
    tables, summary = audit.all_tables(), audit.summary
    files = csv_files(tables)
    files["summary.json"] = summary
    files["summary.md"] = markdown(summary, tables)
    files["report.html"] = report_page(audit.reports(), audit.graph)
    if audit.graph.options.xlsx:
        files["report.xlsx"] = workbook(tables, summary)
    return files

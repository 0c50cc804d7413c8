"""The report of what Googlebot's visits are spent on."""

from analysis.metrics.googlebot import bot_spending, has_logs
from analysis.model.issues import Report

REPORT = Report("googlebot", 154, about=("example",), is_wanted=has_logs)
REPORT.rows(bot_spending)

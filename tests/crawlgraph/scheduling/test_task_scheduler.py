"""The Task Scheduler command runs the same job on the same days as the line of a crontab."""

import re
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlgraph.errors import OptionError
from crawlgraph.scheduling.cron import parse_times
from crawlgraph.scheduling.task_scheduler import registering_command
from tests.rig.runner import LIKE_WINDOWS

YEAR = [date(2028, 1, 1) + timedelta(days) for days in range(366)]


def task_in(command):
    literal = re.fullmatch(
        r"Register-ScheduledTask -TaskName '[^']*' -Xml '((?:[^']|'')*)'", command
    )
    return ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", literal[1].replace("''", "'")))


def fires(trigger, day):
    def allows(name, value):
        members = trigger.find(f"*/{name}")
        return members is None or value in [it.text or it.tag for it in members]

    values = {"Months": f"{day:%B}", "DaysOfWeek": f"{day:%A}", "DaysOfMonth": str(day.day)}
    return all(map(allows, values, values.values()))


def some(low, high):
    return st.none() | st.sets(st.integers(low, high), min_size=1, max_size=3)


@given(some(1, 31), some(1, 12), some(0, 7))
def test_the_task_runs_on_the_days_that_cron_would(days, months, weekdays):
    fields = [",".join(map(str, it or "*")) for it in (days, months, weekdays)]
    task = task_in(registering_command("a", parse_times(f"5 3 {' '.join(fields)}"), ["b"], YEAR[0]))

    def cron_fires(day):
        tests = [day.day in days] if days else []
        tests += [day.isoweekday() % 7 in {it % 7 for it in weekdays}] if weekdays else []
        return (not months or day.month in months) and (not tests or any(tests))

    triggers = task.findall("Triggers/CalendarTrigger")
    assert {it.findtext("StartBoundary") for it in triggers} == {"2028-01-01T03:05:00"}
    assert [it for it in YEAR if any(fires(each, it) for each in triggers)] == list(
        filter(cron_fires, YEAR)
    )


def test_ranges_steps_names_and_nicknames():
    times = parse_times("*/20 8-18/5 01 JAN-mar fri-sun")
    assert (times.minutes, times.hours, times.days) == ([0, 20, 40], [8, 13, 18], [1])
    assert (times.months, times.weekdays) == ([1, 2, 3], [0, 5, 6])
    assert parse_times("@Weekly").weekdays == [0]


@pytest.mark.parametrize(
    ("when", "said"), [("*/5 * * * *", "needs 288 triggers"), ("0 9-3 * * *", "ends before")]
)
def test_times_that_cannot_be_kept_are_refused(when, said):
    with pytest.raises(OptionError, match=said):
        registering_command("a", parse_times(when), ["b"], YEAR[0])


def test_where_there_is_no_cron_schedule_prints_the_command(cli):
    arguments = "example.com", "--exclude", "<a> & \"b\" 'c'", "--cron", "0 3 * * 1"
    done = cli("schedule", *arguments, env=LIKE_WINDOWS | {"CRAWLGRAPH_DATA": ""})
    task = task_in(done.stdout.strip())
    assert "PowerShell" in done.stderr
    assert task.find("*/*/ScheduleByWeek/DaysOfWeek/Monday") is not None
    assert task.findtext("Settings/StartWhenAvailable") == "true"
    assert task.findtext("Actions/Exec/Arguments").endswith(
        '"--exclude=<a> & \\"b\\" \'c\'" example.com'
    )

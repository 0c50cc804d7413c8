"""The PowerShell command that has Windows' Task Scheduler do what a line of a crontab would.

The task is given as XML. `schtasks` takes commands of only 261 characters, and makes tasks that a
laptop skips when it is asleep or on its battery. `New-ScheduledTaskTrigger` knows no months.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from subprocess import list2cmdline
from xml.sax.saxutils import escape

from crawlgraph.core.platforms import powershell_text
from crawlgraph.errors import OptionError
from crawlgraph.scheduling.cron import Times

_NAMESPACE = "http://schemas.microsoft.com/windows/2004/02/mit/task"
_MOST_TRIGGERS = 48
_WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_SETTINGS = {
    "DisallowStartIfOnBatteries": "false",
    "StopIfGoingOnBatteries": "false",
    "StartWhenAvailable": "true",
}


def registering_command(name: str, times: Times, command: Sequence[str], first_day: date) -> str:
    """Return the command that registers a task of this name, which runs `command` at `times`."""
    triggers = [
        _tag("CalendarTrigger", _tag("StartBoundary", f"{first_day}T{hour:02}:{minute:02}:00"), it)
        for it in _schedules(times)
        for hour in times.hours
        for minute in times.minutes
    ]
    if len(triggers) > _MOST_TRIGGERS:
        raise OptionError(
            f"Option cron: {times.text!r} needs {len(triggers)} triggers, and Task Scheduler "
            f"takes {_MOST_TRIGGERS}. Name fewer hours or minutes."
        )
    program, arguments = escape(command[0]), escape(list2cmdline(command[1:]))
    parts = (
        _tag("Triggers", *triggers),
        _tag("Settings", *map(_tag, _SETTINGS, _SETTINGS.values())),
        _tag("Actions", _tag("Exec", _tag("Command", program), _tag("Arguments", arguments))),
    )
    task = f'<Task version="1.2" xmlns="{_NAMESPACE}">{"".join(parts)}</Task>'
    return f"Register-ScheduledTask -TaskName {powershell_text(name)} -Xml {powershell_text(task)}"


def _schedules(times: Times) -> list[str]:
    """The days on which the task runs, as one schedule or as two that add up."""
    every_day, every_weekday = len(times.days) == 31, len(times.weekdays) == len(_WEEKDAYS)
    every_month = len(times.months) == len(_MONTHS)
    if every_day and every_weekday and every_month:
        return [_tag("ScheduleByDay", _tag("DaysInterval", "1"))]
    months = _tag("Months", *(f"<{_MONTHS[it - 1]}/>" for it in times.months))
    weekdays = _tag("DaysOfWeek", *(f"<{_WEEKDAYS[it]}/>" for it in times.weekdays))
    schedules = []
    if every_weekday or not every_day:
        schedules.append(_tag("ScheduleByMonth", _list("DaysOfMonth", "Day", times.days), months))
    if not every_weekday and every_month:
        schedules.append(_tag("ScheduleByWeek", _tag("WeeksInterval", "1"), weekdays))
    elif not every_weekday:
        weeks = _list("Weeks", "Week", (1, 2, 3, 4, "Last"))
        schedules.append(_tag("ScheduleByMonthDayOfWeek", weeks, weekdays, months))
    return schedules


def _list(name: str, member: str, values: Iterable[object]) -> str:
    return _tag(name, *(_tag(member, str(it)) for it in values))


def _tag(name: str, *content: str) -> str:
    return f"<{name}>{''.join(content)}</{name}>"

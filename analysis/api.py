"""The objects of the Python API: results that can also write their own files."""

from pathlib import Path

from analysis.output.audit import audit_files
from analysis.output.changes import write_changes
from analysis.output.folder import publish
from analysis.output.simulation import write_simulation
from analysis.results import audit
from analysis.tools.compare import comparison
from analysis.tools.simulate import outcome


class Simulation(outcome.Simulation):
    """What `Audit.simulate` returns."""

    def write(self, folder: str | Path) -> None:
        """Write simulation.csv and simulation.json into the folder."""
        write_simulation(Path(folder), self.before.metadata, self.pages, self.summary)


class Audit(audit.Audit):
    """What `analysis.analyze` returns."""

    def write(self, folder: str | Path) -> None:
        """Write every report, both summaries and report.html into the folder."""
        publish(Path(folder), "analyze", self.graph.metadata, audit_files(self))

    def simulate(self, plan: str | Path) -> Simulation:
        """Return what the edits in a plan file, or in fixes.csv, would do to ranks and depths."""
        return Simulation(self, Path(plan))


class Comparison(comparison.Comparison):
    """What `analysis.compare` returns."""

    def write(self, folder: str | Path) -> None:
        """Write the four tables, both summaries and changes.html into the folder."""
        write_changes(Path(folder), self.new.graph.metadata, self.all_tables(), self.summary)

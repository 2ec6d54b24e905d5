"""From a file to a map, a report and its exports. The workbench and the command both use this."""

from mdsteach.report.analysis import Analysis, analyse

__all__ = ["Analysis", "analyse"]

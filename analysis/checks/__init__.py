"""Every report and issue. The catalogue finds each `Report` that a module here declares."""
